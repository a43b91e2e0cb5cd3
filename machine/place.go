package machine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/machine/machine/spec"
)

// A Place is a folder, and where its specs and runs are.
type Place struct {
	Dir   string
	Root  string // the main checkout, or Dir outside a repository; empty if the repository has none
	State string // the store's folder, which may not exist yet
}

// Locate finds the repository that holds dir. It reads git's own pointer
// files and starts no process. A state that is not empty overrides the store's folder.
func Locate(dir, state string) (Place, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return Place{}, errorf(Invalid, "", "cannot use the folder %s: %v", dir, cmp.Or(errors.Unwrap(err), err))
	}
	p := Place{abs, abs, filepath.Join(abs, spec.Folder, "state")}
	for top := abs; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			if err := p.inCheckout(top); err != nil {
				return Place{}, err
			}
			break
		}
		if top == filepath.Dir(top) {
			break
		}
	}
	if state != "" {
		p.State = resolve(abs, state)
	}
	return p, nil
}

func (p *Place) inCheckout(top string) error {
	gitDir := filepath.Join(top, ".git")
	if pointer, err := os.ReadFile(gitDir); err == nil {
		gitDir = resolve(top, strings.TrimPrefix(strings.TrimRight(string(pointer), "\r\n"), "gitdir: "))
	}
	if _, err := os.Stat(gitDir); err != nil {
		return &Error{Fault, fmt.Sprintf("%s belongs to a repository at %s, which is not there", top, gitDir),
			"if the repository has moved, run `git worktree repair` in it"}
	}
	p.Root = top
	if common, err := os.ReadFile(filepath.Join(gitDir, "commondir")); err == nil {
		gitDir, p.Root = resolve(gitDir, strings.TrimRight(string(common), "\r\n")), ""
		if filepath.Base(gitDir) == ".git" {
			p.Root = filepath.Dir(gitDir)
		}
	}
	p.State = filepath.Join(gitDir, "machine")
	return nil
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Find reads the source of the lifecycle that a command line names.
func (p Place) Find(name string) (spec.Source, error) {
	if p.Root == "" {
		return spec.Source{}, errorf(Invalid, "run this in an ordinary clone, or in the repository's first checkout",
			"%s is a worktree of a repository with no main checkout to read %s/ from (a bare one, or one with a separate git folder)", p.Dir, spec.Folder)
	}
	return spec.Find(name, p.Root, p.Dir)
}
