package machine

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/repo"
	"github.com/machine/machine/spec"
)

// A Place is a folder, and where its specs and runs are.
type Place struct {
	Dir   string
	Root  string // the main checkout, or Dir outside a repository; empty if the repository has none
	State string // the store's folder, which may not exist yet
}

// Locate finds the repository that holds dir, by git's own pointer files.
// A state that is not empty overrides the store's folder.
func Locate(dir, state string) (Place, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return Place{}, core.Errorf(Invalid, "", "cannot use the folder %s: %v", dir, cmp.Or(errors.Unwrap(err), err))
	}
	found, err := repo.Find(abs)
	if err != nil {
		return Place{}, err
	}
	p := Place{abs, abs, filepath.Join(abs, spec.Folder, "state")}
	if found.Common != "" {
		p.Root, p.State = found.Main, filepath.Join(found.Common, "machine")
	}
	if state != "" {
		p.State = repo.Resolve(abs, state)
	}
	return p, nil
}

// workDir is where a run that starts here works. A bare repository's own folder has no files, so that is its stand-in.
func (p Place) workDir() string {
	if found, _ := repo.Find(p.Dir); found.NoCheckout {
		return cmp.Or(found.Main, p.Dir)
	}
	return p.Dir
}

// Find reads the source of the lifecycle that a command line names.
func (p Place) Find(name string) (spec.Source, error) {
	if p.Root == "" {
		return spec.Source{}, core.Errorf(Invalid, "run this in the repository's first checkout; if it is bare, `git worktree add` one",
			"%s belongs to a repository with no main checkout to read %s/ from (a bare one with no worktree, or one with a separate git folder)", p.Dir, spec.Folder)
	}
	return spec.Find(name, p.Root, p.Dir)
}

// Current reads the source that s pinned, as it is now.
func (p Place) Current(s Snapshot) (spec.Source, error) {
	p.Dir = cmp.Or(p.Root, p.Dir)
	src, err := p.Find(cmp.Or(s.Source, s.Lifecycle))
	if err != nil || s.Inherited == nil {
		return src, err
	}
	return src.WithSettings(s.Inherited)
}
