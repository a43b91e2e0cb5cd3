package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Become turns a checkout whose files are the tree from into one with those of to, at head, with nothing staged.
// It is then on branch or, with "", on none. A file that is the same in both trees is not touched.
func (r *Repo) Become(ctx context.Context, from, to, branch, head string) error {
	return r.exclusively(ctx, func(r *Repo) error {
		steps := [][]string{{"read-tree", "--reset", from}, {"update-index", "-q", "--refresh"}, {"read-tree", "-m", "-u", "--no-recurse-submodules", from, to}}
		if from == to {
			steps = nil
		}
		if branch == "" {
			steps = append(steps, []string{"update-ref", "-m", "machine pull", "--no-deref", "HEAD", head})
		} else {
			steps = append(steps, []string{"update-ref", "-m", "machine pull", heads + branch, head}, []string{"symbolic-ref", "HEAD", heads + branch})
		}
		for _, args := range steps {
			if err := r.write(ctx, args...); err != nil {
				return errors.Join(err, r.unstage(ctx))
			}
		}
		return r.unstage(ctx)
	})
}

func (r *Repo) unstage(ctx context.Context) error {
	return r.write(ctx, "reset", "-q", "--no-recurse-submodules", "HEAD", "--")
}

// AddDetached makes a worktree of the main checkout r, on no branch. There must be nothing at path.
func (r *Repo) AddDetached(ctx context.Context, path, head string) error {
	return r.exclusively(ctx, func(r *Repo) error {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return problemf("the worktree needs another place, or a folder that can be written: %v", err)
		}
		if err := errors.Join(r.forget(ctx, path), r.exclude(path)); err != nil {
			return err
		}
		if !r.canRegister() {
			_, err := r.addUnregistered(ctx, path, head)
			return err
		}
		return r.write(ctx, "worktree", "add", "-q", "--detach", "--", path, head)
	})
}
