package git

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// AddThrowaway checks out rev, a tree or commit, at path, in place of an earlier throwaway.
func (r *Repo) AddThrowaway(ctx context.Context, path, rev string) (*Repo, error) {
	if err := r.RemoveThrowaway(ctx, path); err != nil {
		return nil, err
	}
	commit, err := r.throwawayCommit(ctx, rev)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(path, 0o700); err != nil {
		return nil, fmt.Errorf("make a throwaway checkout: %w", err)
	}
	err = r.exclusively(ctx, func(r *Repo) error {
		if !r.canRegister() {
			_, err := r.addUnregistered(ctx, path, commit)
			return err
		}
		return r.write(ctx, "worktree", "add", "-q", "--detach", "--no-checkout", "--", path, commit)
	})
	if err != nil {
		return nil, err
	}
	w, err := r.open(ctx, path)
	if err != nil {
		return nil, err
	}
	return w, w.write(ctx, "reset", "-q", "--hard", "--no-recurse-submodules")
}

// throwawayCommit wraps a bare tree in a commit on HEAD, as tests may ask git about history.
func (r *Repo) throwawayCommit(ctx context.Context, rev string) (string, error) {
	if commit, err := r.Commit(ctx, rev); err != nil || commit != "" {
		return commit, err
	}
	tree, err := r.Tree(ctx, rev)
	if err != nil {
		return "", err
	}
	head, err := r.Commit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	return r.OwnCommit(ctx, tree, "Tree under test", head)
}

// RemoveThrowaway deletes a throwaway checkout and all that is in it.
func (r *Repo) RemoveThrowaway(ctx context.Context, path string) error {
	if err := RemoveAll(path); err != nil {
		return fmt.Errorf("remove a throwaway checkout: %w", err)
	}
	return r.exclusively(ctx, func(r *Repo) error { return r.forget(ctx, path) })
}

// RemoveAll also removes read-only folders, such as those of Go's module cache.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
