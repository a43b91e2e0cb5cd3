package effects

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/machine/machine/effects/internal/git"
)

// Remains is what git effects have kept for a run.
type Remains struct {
	// Saved names the refs and folders that hold users' work, of which there may be no other copy.
	Saved []string

	repo *git.Repo
	refs []string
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
	r.refs, err = r.repo.RunRefs(ctx, run)
	for _, ref := range r.refs {
		if strings.HasPrefix(ref, git.RunRef(run, "discarded", "")) {
			r.Saved = append(r.Saved, ref)
		}
	}
	return r, err
}

// Remove deletes the refs, saved ones too. The folder is the runtime's to remove.
func (r Remains) Remove(ctx context.Context) error {
	for _, ref := range r.refs {
		if err := r.repo.Drop(ctx, ref); err != nil {
			return err
		}
	}
	return nil
}
