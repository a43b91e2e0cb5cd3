// Package repo finds a git repository by its pointer files, and mends those after it has been moved or copied.
package repo

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/spec"
)

// A Repo is where a repository's parts are. The zero Repo is none.
type Repo struct {
	Main   string // the main checkout; empty if it has none
	Common string // the git folder that all checkouts share
	Bare   bool   // Main is only a worktree that stands in, and another may do so next time

	NoCheckout bool // the path is in a bare repository's own folder
}

// Find looks upwards from an absolute path, which need not exist.
func Find(path string) (Repo, error) {
	for top := path; ; top = filepath.Dir(top) {
		if hasGit(top) {
			return at(top)
		} else if exists(filepath.Join(top, "worktrees")) && isBare(top) && !exists(filepath.Join(path, spec.Folder)) {
			return Repo{Main: standIn(top), Common: top, Bare: true, NoCheckout: true}, nil
		} else if top == filepath.Dir(top) {
			return Repo{}, nil
		}
	}
}

// hasGit passes over an empty .git, as git does. A sandbox puts one in each folder that it opens.
func hasGit(top string) bool {
	info, err := os.Stat(filepath.Join(top, ".git"))
	if err == nil && info.IsDir() {
		return exists(filepath.Join(top, ".git", "HEAD"))
	}
	return exists(filepath.Join(top, ".git"))
}

// records lists the git folders of the worktrees: git's own, and those that effects keep where git's are read-only.
func records(common string) (paths []string) {
	for _, dir := range []string{filepath.Join(common, "worktrees"), filepath.Join(common, "machine-git", "worktrees")} {
		entries, _ := os.ReadDir(dir) // no folder, no worktrees
		for _, entry := range entries {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func at(top string) (Repo, error) {
	gitDir := cmp.Or(pointer(top), filepath.Join(top, ".git"))
	original := readPath(gitDir, "gitdir", "")
	isCopy := original != "" && pointer(filepath.Dir(original)) == gitDir && !sameFolder(filepath.Dir(original), top)
	_, gone := os.Stat(gitDir)
	if isCopy || gone != nil {
		if owner := newOwner(top, gitDir); owner != (Repo{}) {
			return owner, nil
		}
	}
	if isCopy {
		return Repo{}, core.Errorf(core.Fault, "run this in the main checkout of the repository that you mean",
			"%s is a copy of the worktree %s, and git would act on the original from here", top, filepath.Dir(original))
	} else if gone != nil {
		return Repo{}, core.Errorf(core.Fault, "if the repository has moved, run `git worktree repair` in it",
			"%s belongs to a repository at %s, which is not there", top, gitDir)
	}
	common := readPath(gitDir, "commondir", "")
	if shared := cmp.Or(common, gitDir); isBare(shared) && !keepsSpecs(filepath.Dir(shared)) {
		return Repo{Main: standIn(shared), Common: shared, Bare: true, NoCheckout: common == ""}, nil
	}
	switch {
	case common == "":
		return Repo{Main: top, Common: gitDir}, nil
	case filepath.Base(common) == ".git":
		return Repo{Main: filepath.Dir(common), Common: common}, nil
	}
	// A submodule's git folder names its checkout.
	named, err := config(common, "core.worktree")
	if main := Resolve(common, named); err == nil && named != "" && pointer(main) == common {
		return Repo{Main: main, Common: common}, nil
	}
	return Repo{Common: common}, nil
}

// newOwner finds the repository that a worktree was moved or copied with, while it still points to the
// old one: a checkout above it, or beside it as NAME is to NAME.worktrees, that has its record.
func newOwner(top, oldRecord string) Repo {
	for dir := filepath.Dir(top); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, main := range []string{dir, strings.TrimSuffix(dir, filepath.Ext(dir))} {
			for _, record := range records(filepath.Join(main, ".git")) {
				if filepath.Base(record) != filepath.Base(oldRecord) || record == oldRecord {
					continue
				}
				if linked := readPath(record, "gitdir", ""); linked != "" && pointer(filepath.Dir(linked)) != record {
					return Repo{Main: main, Common: filepath.Join(main, ".git")}
				}
			}
		}
	}
	return Repo{}
}

func sameFolder(a, b string) bool {
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}

// pointer gives the git folder that the .git file of a checkout names, or "".
func pointer(top string) string { return readPath(top, ".git", "gitdir: ") }

// readPath reads a file in dir that holds one path, or gives "".
func readPath(dir, name, prefix string) string {
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	return Resolve(dir, strings.TrimPrefix(strings.TrimRight(string(text), "\r\n"), prefix))
}

// config reads or sets one value in a git folder. Only submodules and bare repositories need it.
func config(gitDir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"config", "--file", filepath.Join(gitDir, "config")}, args...)...)
	cmd.Dir, cmd.Env = "/", []string{} // so that git looks at no repository
	out, err := cmd.Output()
	return strings.TrimSuffix(string(out), "\n"), err
}

// Resolve gives path as it is meant from base.
func Resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
