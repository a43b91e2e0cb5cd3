package repo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/machine/machine/machine/internal/core"
)

// A worktree and its record in the git folder name each other by absolute paths. After a copy both still
// lead to the original, which `git worktree repair` would then rob. So the files are written here.

// A Move is how a repository came to where it is.
type Move struct {
	Former string   // its main checkout then
	Copied bool     // so the original may still want its worktrees, wherever it now is
	Used   []string // the paths that a run has kept
}

// Followed is what became of the worktrees.
type Followed struct {
	Renames []core.Rename
	Notes   []string // for a person
}

// Relink gives r the worktrees that it had before m. It writes nothing that is
// still the original's, and is safe to repeat.
//
// A worktree that holds one of the used paths, and is named after the checkout as NAME.worktrees is,
// takes the new name: it is moved or copied, as the repository was.
func (r Repo) Relink(m Move) (followed Followed, err error) {
	lock, err := os.Open(r.Common) // as the effects do to change worktrees
	if err != nil {
		return followed, err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return followed, err
	}
	for _, record := range records(r.Common) {
		w := worktree{record: record}
		if link := readPath(w.record, "gitdir", ""); link != "" {
			w.path = filepath.Dir(link)
			rename, err := w.follow(m, r.Main, &followed.Notes)
			if err != nil {
				return followed, fmt.Errorf("bring along the worktree %s: %w", w.path, err)
			} else if rename.From != rename.To {
				followed.Renames = append(followed.Renames, rename)
			}
		}
	}
	return followed, nil
}

// A worktree is a record, and the path that this names.
type worktree struct{ record, path string }

func (w worktree) follow(m Move, main string, notes *[]string) (core.Rename, error) {
	former := m.Former
	isUsed := func(dir string) bool {
		return slices.ContainsFunc(m.Used, func(path string) bool { return core.Within(dir, path) })
	}
	beside := alongside(w.path, former, main)
	if core.Within(former, w.path) && !(core.Within(former, main) && core.Within(main, w.path)) {
		return core.Rename{}, w.link(beside)
	}
	// The record may have been mended since, by another run or an earlier try, so only its ending is sure.
	for i, c := range w.path {
		if ending := w.path[i:]; c == '.' && isUsed(former+ending) && !core.Within(main, former+ending) {
			note, err := w.carry(main+ending, m.Copied)
			if err != nil {
				return core.Rename{}, err
			} else if note != "" {
				*notes = append(*notes, note)
			}
			return core.Rename{From: former + ending, To: main + ending}, w.link(main + ending)
		}
	}
	switch before := alongside(w.path, main, former); {
	case !exists(w.path) && w.isOurs(beside):
		return core.Rename{From: w.path, To: beside}, w.link(beside)
	case !w.isOurs(w.path):
		return core.Rename{}, nil
	case isUsed(before) && !isUsed(w.path):
		return core.Rename{From: before, To: w.path}, w.link(w.path)
	case m.Copied && !isUsed(w.path): // it only looks ours if the original has moved away
		return core.Rename{}, nil
	}
	return core.Rename{}, w.link(w.path)
}

// alongside is where path would be had it moved with a checkout.
func alongside(path, from, to string) string {
	rel, _ := filepath.Rel(from, path) // both are absolute
	return filepath.Join(to, rel)
}

// isAt reports whether dir is this worktree, or a copy of it.
func (w worktree) isAt(dir string) bool {
	return strings.HasSuffix(pointer(dir), "/worktrees/"+filepath.Base(w.record))
}

// isOurs also says that no other repository has dir.
func (w worktree) isOurs(dir string) bool {
	other := pointer(dir)
	return w.isAt(dir) && (other == w.record || readPath(other, "gitdir", "") != filepath.Join(dir, ".git"))
}

// carry puts the worktree's files at to, unless they are there, and says what it did.
func (w worktree) carry(to string, copied bool) (note string, err error) {
	switch {
	case w.isOurs(to):
		return "", nil
	case exists(to):
		return "", fmt.Errorf("%s is in the way; move that away", to)
	case !w.isAt(w.path):
		return fmt.Sprintf("its worktree is no longer at %s, so what was not committed there has not come along", w.path), nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return "", err
	}
	if !copied && w.isOurs(w.path) && os.Rename(w.path, to) == nil {
		os.Remove(filepath.Dir(w.path)) // if that leaves it empty
		return fmt.Sprintf("moved its worktree from %s to %s", w.path, to), nil
	}
	staged := to + ".machine-copy"
	if err := cmp.Or(os.RemoveAll(staged), os.CopyFS(staged, os.DirFS(w.path))); err != nil {
		return "", errors.Join(err, os.RemoveAll(staged))
	}
	return fmt.Sprintf("copied its worktree, as it is now, from %s to %s", w.path, to), os.Rename(staged, to)
}

// link makes the record name dir, and dir the record if it is this worktree.
func (w worktree) link(dir string) error {
	if w.isOurs(dir) && pointer(dir) != w.record {
		if err := w.linkSubmodules(dir); err != nil {
			return err
		}
		if err := replace(filepath.Join(dir, ".git"), "gitdir: "+w.record); err != nil {
			return err
		}
	}
	return replace(filepath.Join(w.record, "gitdir"), filepath.Join(dir, ".git"))
}

func (w worktree) linkSubmodules(top string) error {
	if !exists(filepath.Join(w.record, "modules")) {
		return nil
	}
	return filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() != ".git" || d.IsDir() {
			return err
		}
		_, name, ours := strings.Cut(pointer(filepath.Dir(path)), "/worktrees/"+filepath.Base(w.record)+"/modules/")
		if !ours {
			return nil
		}
		gitDir := filepath.Join(w.record, "modules", name)
		if _, err := config(gitDir, "core.worktree", filepath.Dir(path)); err != nil {
			return err
		}
		return replace(path, "gitdir: "+gitDir)
	})
}

// replace writes a new file, since `cp -al` leaves the old one shared with the original.
func replace(path, line string) error {
	if old, _ := os.ReadFile(path); string(old) == line+"\n" {
		return nil
	}
	staged := path + ".machine-new"
	if err := os.WriteFile(staged, []byte(line+"\n"), 0o666); err != nil {
		return err
	}
	return os.Rename(staged, path)
}
