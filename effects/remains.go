package effects

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/effects/internal/checks"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/pristine"
)

// Remains is what git effects have kept for a run.
type Remains struct {
	// Saved names the refs and folders that hold users' work, of which there may be no other copy.
	Saved []string

	repo   *git.Repo
	folder string
	refs   map[string]string // by their names in it
}

// FindRemains looks in the repository at dir, if there is one, and in the run's folder.
func FindRemains(ctx context.Context, dir, run, runDir string) (r Remains, err error) {
	if leftovers := filepath.Join(runDir, "leftovers"); git.Exists(leftovers) {
		r.Saved = append(r.Saved, leftovers)
	}
	if !git.Exists(filepath.Join(dir, ".git")) {
		return r, nil
	}
	if r.repo, err = git.Open(ctx, dir, nil); err != nil {
		return r, err
	}
	r.folder = git.RunFolder(run)
	r.refs, err = r.repo.Refs(ctx, r.folder)
	for _, name := range slices.Sorted(maps.Keys(r.refs)) {
		r.refs[name] = "" // which is what deletes it
		if ref := r.folder + name; strings.HasPrefix(ref, git.RunRef(run, "discarded", "")) {
			r.Saved = append(r.Saved, ref)
		}
	}
	return r, err
}

// Remove deletes the refs, saved ones too. The folder is the runtime's to remove.
func (r Remains) Remove(ctx context.Context) error {
	if r.repo == nil {
		return nil
	}
	return r.repo.SetRefs(ctx, r.folder, r.refs)
}

// PruneShared removes what the runs of a store share, if it is older than age: clean checkouts and test results.
func PruneShared(ctx context.Context, dir, store string, age time.Duration) error {
	if !git.Exists(filepath.Join(dir, ".git")) {
		return nil
	}
	repo, err := git.Open(ctx, dir, nil)
	if err != nil {
		return err
	}
	return errors.Join(pristine.Prune(repo, store, age), checks.Prune(store, age))
}
