package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type worktree struct {
	path, branch string
	unfinished   bool   // git was killed while it made it
	record       string // its git folder, if git does not list it
}

// worktrees lists the registered checkouts. Call it only with the repository locked.
func (r *Repo) worktrees(ctx context.Context) ([]worktree, error) {
	list, err := r.registered(ctx)
	if err != nil {
		return nil, err
	}
	more, err := r.unregistered(ctx)
	return append(list, more...), err
}

func (r *Repo) registered(ctx context.Context) ([]worktree, error) {
	if list, sure := r.readWorktrees(); sure {
		return list, nil
	}
	out, err := r.ask(ctx, "worktree", "list", "--porcelain", "-z")
	var list []worktree
	for _, line := range records(out) {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			list = append(list, worktree{path: Real(path)})
		} else if branch, ok := strings.CutPrefix(line, "branch "+heads); ok {
			list[len(list)-1].branch = branch
		} else if line == "locked initializing" {
			list[len(list)-1].unfinished = true
		}
	}
	return list, err
}

// checkoutOf returns the folder in which branch is checked out, or "".
func (r *Repo) checkoutOf(ctx context.Context, branch string) (string, error) {
	if own, err := r.Branch(ctx); err != nil || own == branch {
		return r.Root, err
	}
	list, err := r.worktrees(ctx)
	for _, w := range list {
		if w.branch == branch {
			return w.path, err
		}
	}
	return "", err
}

// CheckoutOf is the folder in which branch is checked out, or "".
func (r *Repo) CheckoutOf(ctx context.Context, branch string) (dir string, err error) {
	err = r.exclusively(ctx, func(r *Repo) error {
		dir, err = r.checkoutOf(ctx, branch)
		return err
	})
	return dir, err
}

// forget removes a worktree, or what is left of it.
func (r *Repo) forget(ctx context.Context, path string) error {
	list, err := r.worktrees(ctx)
	i := slices.IndexFunc(list, func(w worktree) bool { return w.path == path })
	if err != nil || i < 0 {
		return err
	} else if list[i].record != "" {
		if err := RemoveAll(path); err != nil {
			return err
		}
		return RemoveAll(list[i].record)
	}
	return r.write(ctx, "worktree", "remove", "--force", "--force", path)
}

// A Worktree is a checkout to have at Path, which is absolute with its links resolved.
type Worktree struct {
	Path, Branch string
	Base         string // where a new branch starts
	Fresh        bool   // neither may exist yet
	Aside        string // if set, where to move what a killed try left at Path
	// Creating is called when all is in order, before anything is made.
	Creating func() error
}

// AddWorktree makes sure that w exists. r is the main checkout.
func (r *Repo) AddWorktree(ctx context.Context, w Worktree) error {
	if err := r.CheckBranch(ctx, w.Branch); err != nil {
		return err
	}
	return r.exclusively(ctx, func(r *Repo) error {
		tip, err := r.Commit(ctx, heads+w.Branch)
		if err != nil {
			return err
		}
		if tip != "" && w.Fresh {
			return branchExists(w.Branch)
		}
		if err := r.clearUnfinished(ctx, w); err != nil {
			return err
		}
		if entries, err := os.ReadDir(w.Path); len(entries) > 0 || err != nil && Exists(w.Path) {
			if w.Fresh {
				return problemf("%s already exists; move it away, or choose another name", w.Path)
			}
			_, err := r.ownWorktree(ctx, w.Path, w.Branch)
			return err
		}
		args := []string{"worktree", "add", "-q", "--", w.Path, w.Branch}
		var base string
		if tip == "" {
			if base, err = r.newBranchBase(ctx, w); err != nil {
				return err
			}
			args = []string{"worktree", "add", "-q", "--no-track", "-b", w.Branch, "--", w.Path, base}
		} else if dir, err := r.checkoutOf(ctx, w.Branch); err != nil {
			return err
		} else if dir != "" && dir != w.Path {
			return problemf("the branch %s is checked out in %s", w.Branch, dir)
		}
		if err := os.MkdirAll(w.Path, 0o777); err != nil {
			return problemf("the worktree needs another place, or a folder that can be written: %v", err)
		}
		if err := w.Creating(); err != nil {
			return err
		}
		os.Remove(w.Path) // It is absent or empty.
		if err := errors.Join(r.forget(ctx, w.Path), r.exclude(w.Path)); err != nil {
			return err
		}
		if !r.canRegister() {
			return r.addUnregisteredBranch(ctx, w, tip, base)
		}
		return r.write(ctx, args...)
	})
}

func (r *Repo) clearUnfinished(ctx context.Context, w Worktree) error {
	if w.Aside == "" {
		return nil
	}
	list, err := r.worktrees(ctx)
	if err != nil || !slices.ContainsFunc(list, func(o worktree) bool { return o.path == w.Path && o.unfinished }) {
		return err
	}
	if err := move(w.Path, w.Aside); err != nil {
		return err
	}
	return r.forget(ctx, w.Path)
}

// CheckBranch reports a Problem unless a branch may have that name.
func (r *Repo) CheckBranch(ctx context.Context, branch string) error {
	var err error
	if !simple(branch) {
		_, err = r.ask(ctx, "check-ref-format", heads+branch)
	}
	if exited(err, 1) || strings.HasPrefix(branch, "-") {
		return problemf("%q is not a valid name for a branch", branch)
	}
	return err
}

func branchExists(branch string) error {
	return problemf("the branch %s already exists; rename or delete it, or choose another name", branch)
}

// newBranchBase also checks that no branch is named like one of the new branch's folders.
func (r *Repo) newBranchBase(ctx context.Context, w Worktree) (string, error) {
	for name := filepath.Dir(w.Branch); name != "."; name = filepath.Dir(name) {
		if tip, err := r.Commit(ctx, heads+name); err != nil {
			return "", err
		} else if tip != "" {
			return "", problemf("git cannot have a branch %s beside the branch %s", w.Branch, name)
		}
	}
	return r.MustCommit(ctx, w.Base)
}

// ownWorktree opens path, which must be a worktree of r on branch. It mends the links after a move.
func (r *Repo) ownWorktree(ctx context.Context, path, branch string) (*Repo, error) {
	foreign := problemf("%s exists, and is not a worktree of %s", path, r.Root)
	if info, err := os.Lstat(filepath.Join(path, ".git")); err != nil || info.IsDir() {
		return nil, foreign
	}
	list, err := r.worktrees(ctx)
	if err != nil {
		return nil, err
	}
	w, err := r.open(ctx, path)
	if err == nil && w.common != r.common {
		return nil, foreign
	}
	if err != nil || !slices.ContainsFunc(list, func(w worktree) bool { return w.path == path }) {
		moved := slices.IndexFunc(list, func(w worktree) bool {
			return w.branch == branch && (w.path == path || !Exists(w.path))
		})
		if moved < 0 {
			return nil, foreign
		} else if record := list[moved].record; record != "" {
			err = point(path, record)
		} else {
			err = r.write(ctx, "worktree", "repair", path)
		}
		if err != nil {
			return nil, err
		}
		if w, err = r.open(ctx, path); err != nil {
			return nil, err
		}
	}
	return w, w.Require(ctx, path, branch)
}

// exclude hides a worktree that lies inside r from git status there.
func (r *Repo) exclude(path string) error {
	rel, inside := strings.CutPrefix(path, r.Root+"/")
	if !inside {
		return nil
	}
	line := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?").Replace(rel) + "/\n"
	name := filepath.Join(r.common, "info", "exclude")
	old, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if strings.Contains("\n"+string(old), "\n"+line) {
		return nil
	}
	if len(old) > 0 && old[len(old)-1] != '\n' {
		line = "\n" + line
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}
