package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An unlisted checkout is a worktree whose own git folder is not where git looks for those. It shares
// the objects, refs and settings, yet is in nobody's way: git does not list it, and it can simply be deleted.

// AddUnlisted makes an empty one at path, in place of whatever was there.
func (r *Repo) AddUnlisted(path, gitDir string) error {
	if err := errors.Join(RemoveAll(path), RemoveAll(gitDir)); err != nil {
		return err
	}
	return r.link(path, gitDir, r.common)
}

// link writes what gitrepository-layout(5) asks of a worktree. Its HEAD has yet to be set.
func (r *Repo) link(path, gitDir, common string) error {
	err := errors.Join(os.MkdirAll(path, 0o777), os.MkdirAll(gitDir, 0o777))
	head := "ref: refs/heads/machine-unborn"
	if err == nil && Exists(filepath.Join(r.common, "reftable")) {
		head, err = "ref: refs/heads/.invalid", os.Mkdir(filepath.Join(gitDir, "reftable"), 0o777)
	}
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(gitDir, "commondir"), []byte(common+"\n"), 0o666),
		os.WriteFile(filepath.Join(gitDir, "HEAD"), []byte(head+"\n"), 0o666),
		point(path, gitDir))
}

// point makes a checkout and its git folder name each other.
func point(path, gitDir string) error {
	return errors.Join(
		os.WriteFile(filepath.Join(gitDir, "gitdir"), []byte(filepath.Join(path, ".git")+"\n"), 0o666),
		os.WriteFile(filepath.Join(path, ".git"), []byte("gitdir: "+gitDir+"\n"), 0o666))
}

// Unlisted opens one, or gives nil if r has none there. Commands that write keep lock open.
func (r *Repo) Unlisted(path, gitDir string, lock *os.File) *Repo {
	link, _ := os.ReadFile(filepath.Join(path, ".git"))
	common, _ := os.ReadFile(filepath.Join(gitDir, "commondir"))
	if string(link) != "gitdir: "+gitDir+"\n" || string(common) != r.common+"\n" {
		return nil
	}
	return &Repo{Root: path, gitDir: gitDir, common: r.common, plain: r.plain, Scratch: r.Scratch, env: r.env, locks: append(slices.Clip(r.locks), lock)}
}

// Restore puts the tracked files of w as they are in rev, a tree or commit of r. No branch moves.
func (r *Repo) Restore(ctx context.Context, w *Repo, rev string) error {
	commit, err := r.throwawayCommit(ctx, rev)
	if err == nil && w.plain {
		err = os.WriteFile(w.gitFile("HEAD"), []byte(commit+"\n"), 0o666)
	} else if err == nil {
		err = w.write(ctx, "-c", "core.logAllRefUpdates=false", "update-ref", "--no-deref", "HEAD", commit)
	}
	if err != nil {
		return err
	}
	return w.write(ctx, "read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules", commit)
}

// Tracked lists the files in the index.
func (r *Repo) Tracked(ctx context.Context) ([]string, error) {
	out, err := r.ask(ctx, "ls-files", "-z")
	return records(out), err
}

// Untracked lists what the index lacks, ignored or not. A whole folder is one entry, which ends in "/".
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.ask(ctx, "ls-files", "-z", "--others", "--directory")
	return records(out), err
}

// Ignored lists what git ignores. A folder that a pattern names is one entry, which ends in "/".
func (r *Repo) Ignored(ctx context.Context) (ignored []string, err error) {
	out, err := r.ask(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, entry := range records(out) {
		// A folder that holds nothing else is listed before what it holds.
		if n := len(ignored); n == 0 || !strings.HasSuffix(ignored[n-1], "/") || !strings.HasPrefix(entry, ignored[n-1]) {
			ignored = append(ignored, entry)
		}
	}
	return ignored, err
}

// FillLike checks out in w the submodules that are empty there and filled in r, from r's copies.
func (r *Repo) FillLike(ctx context.Context, w *Repo) error {
	submodules, err := w.Submodules(ctx)
	for _, s := range submodules {
		if w.Filled(s) || !r.Filled(s) {
			continue
		}
		from, err := r.open(ctx, filepath.Join(r.Root, s.Path))
		if err != nil {
			return err
		}
		if commit, err := from.Commit(ctx, s.Commit); err != nil || commit == "" {
			return err
		}
		to := filepath.Join(w.Root, s.Path)
		if err := w.write(ctx, "clone", "-q", "--shared", "--no-checkout", "--", from.Root, to); err != nil {
			return err
		}
		inner, err := w.open(ctx, to)
		if err == nil {
			err = inner.write(ctx, "checkout", "-q", "--detach", s.Commit, "--")
		}
		if err == nil {
			err = from.FillLike(ctx, inner)
		}
		if err != nil {
			return err
		}
	}
	return err
}
