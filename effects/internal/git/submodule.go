package git

import (
	"context"
	"path/filepath"
	"strings"
)

// A Submodule is a folder that holds a commit of another repository.
type Submodule struct{ Path, Commit string }

// Submodules lists those in the index.
func (r *Repo) Submodules(ctx context.Context) (found []Submodule, err error) {
	if !Exists(filepath.Join(r.Root, ".gitmodules")) {
		return nil, nil
	}
	out, err := r.ask(ctx, "ls-files", "--stage", "-z")
	for _, entry := range records(out) {
		if rest, ok := strings.CutPrefix(entry, "160000 "); ok {
			commit, _, _ := strings.Cut(rest, " ")
			_, path, _ := strings.Cut(rest, "\t")
			found = append(found, Submodule{path, commit})
		}
	}
	return found, err
}

// Filled reports whether the submodule is checked out in r.
func (r *Repo) Filled(s Submodule) bool { return Exists(filepath.Join(r.Root, s.Path, ".git")) }

// Has reports whether the submodule is checked out in r, and has its commit.
func (r *Repo) Has(ctx context.Context, s Submodule) (bool, error) {
	if !r.Filled(s) {
		return false, nil
	}
	inner, err := r.open(ctx, filepath.Join(r.Root, s.Path))
	if err != nil {
		return false, err
	}
	id, err := inner.Commit(ctx, s.Commit)
	return id != "", err
}

// Unpublished reports whether r has the commit of a submodule, and knows of no remote's branch or tag that holds it.
func (r *Repo) Unpublished(ctx context.Context, s Submodule) (bool, error) {
	if has, err := r.Has(ctx, s); err != nil || !has {
		return false, err
	}
	out, err := r.ask(ctx, "-C", s.Path, "rev-list", "-1", s.Commit, "--not", "--remotes", "--tags")
	return out != "", err
}
