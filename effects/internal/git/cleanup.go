package git

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Cleanup is a worktree and its branch, to be removed with nothing lost.
type Cleanup struct {
	Path, Branch string
	Into         string // the branch that holds the landed work, or ""
	Landed       string // a commit that has landed in another form, or ""
	Rewind       string // a commit to leave Branch at, or "" to delete it
	Save         string // the ref for unlanded work; if "", such work is a Problem
	Leftovers    string // the folder for files that no commit holds
	Ignore       Paths  // files that are not work
	Disposable   Paths  // leftovers to delete
	// Back, if set, says that Path is borrowed: it stays, and returns to this branch or, with "", to the commit of Into.
	Back *string
}

// Clean carries out c, or what is left of it. r is the main checkout.
func (r *Repo) Clean(ctx context.Context, c Cleanup) error {
	return r.exclusively(ctx, func(r *Repo) error {
		tip, err := r.Commit(ctx, heads+c.Branch)
		if err != nil {
			return err
		}
		if c.Back != nil {
			err = r.giveBack(ctx, c, tip)
		} else {
			err = r.removeWorktree(ctx, c, tip)
		}
		if err != nil || tip == "" {
			return err
		}
		if c.Rewind != "" {
			err = r.write(ctx, "branch", "--force", "--no-track", "--", c.Branch, c.Rewind)
		} else {
			err = r.write(ctx, "branch", "-D", "--", c.Branch)
		}
		if err != nil {
			return problemf("the branch %s could not be removed: %v", c.Branch, err)
		}
		return nil
	})
}

func (r *Repo) removeWorktree(ctx context.Context, c Cleanup, tip string) (err error) {
	var w *Repo
	work := Fingerprint{Clean: true}
	if Exists(c.Path) {
		if w, err = r.ownWorktree(ctx, c.Path, c.Branch); err != nil {
			return err
		}
		if work, err = w.Fingerprint(ctx, View{Ignore: c.Ignore}); err != nil {
			return err
		}
	}
	if err := r.saveWork(ctx, c, tip, work); err != nil {
		return err
	}
	if w != nil {
		if err := w.saveLeftovers(ctx, c, slices.Sorted(maps.Keys(work.Nested))); err != nil {
			return err
		}
	}
	if err := r.forget(ctx, c.Path); err != nil {
		return problemf("%s could not be removed: %v", c.Path, err)
	}
	return nil
}

// saveWork keeps the commits and changes that are about to go.
func (r *Repo) saveWork(ctx context.Context, c Cleanup, tip string, work Fingerprint) error {
	safe := tip == "" || tip == c.Rewind || tip == c.Landed
	if !safe && c.Into != "" {
		into, err := r.Tip(ctx, c.Into)
		if err != nil {
			return err
		}
		if safe, err = r.Holds(ctx, into, tip); err != nil {
			return err
		}
	}
	switch {
	case safe && work.Clean:
		return nil
	case c.Save == "" && !work.Clean:
		return problemf("%s has uncommitted work", c.Path)
	case c.Save == "":
		return problemf("the branch %s has commits that have not landed", c.Branch)
	}
	// An earlier try may have saved files that it then removed.
	earlier, err := r.Commit(ctx, c.Save)
	if err != nil || earlier != "" && work.Clean {
		return err
	}
	if !work.Clean {
		if tip, err = r.OwnCommit(ctx, work.Tree, "Work discarded from "+c.Branch, tip, earlier); err != nil {
			return err
		}
	}
	return r.Keep(ctx, c.Save, tip)
}

// saveLeftovers moves away what no commit can hold: ignored files and inner repositories.
func (r *Repo) saveLeftovers(ctx context.Context, c Cleanup, nested []string) error {
	keep, err := r.leftovers(ctx, c)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(nested, keep) {
		if err := move(filepath.Join(r.Root, path), filepath.Join(c.Leftovers, path)); err != nil {
			return err
		}
	}
	// Commits made in a submodule exist only in the worktree's own copy of its repository.
	return move(filepath.Join(r.gitDir, "modules"), filepath.Join(c.Leftovers, ".git-modules"))
}

// leftovers lists the untracked files that git or c ignores, in submodules too, and the folders of submodules that are not checked out.
func (r *Repo) leftovers(ctx context.Context, c Cleanup) ([]string, error) {
	var keep []string
	var visit func(r *Repo, prefix string) error
	visit = func(r *Repo, prefix string) error {
		out, err := r.ask(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
		if err != nil {
			return err
		}
		for _, entry := range records(out) {
			kind, path := entry[:2], prefix+entry[3:]
			if (kind == "!!" || !strings.Contains(kind, "D") && c.Ignore.Has(path)) && !c.Disposable.Has(path) {
				keep = append(keep, path)
			}
		}
		submodules, err := r.Submodules(ctx)
		for _, s := range submodules {
			if !r.Filled(s) {
				// Git sees nothing in such a folder.
				if entries, _ := os.ReadDir(filepath.Join(r.Root, s.Path)); len(entries) > 0 {
					keep = append(keep, prefix+s.Path)
				}
				continue
			}
			inner, err := r.open(ctx, filepath.Join(r.Root, s.Path))
			if err == nil {
				err = visit(inner, prefix+s.Path+"/")
			}
			if err != nil {
				return err
			}
		}
		return err
	}
	return keep, visit(r, "")
}

// move moves a file or folder, if it is there, and replaces nothing.
func move(from, to string) error {
	if !Exists(from) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	for Exists(to) {
		to += "~"
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	// Only mv crosses file systems.
	if out, err := exec.Command("mv", "--", from, to).CombinedOutput(); err != nil {
		return fmt.Errorf("move %s: %s", from, bytes.TrimSpace(out))
	}
	return nil
}
