package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// NewCommit writes a commit by the user, signed if they sign their commits. No ref moves.
func (r *Repo) NewCommit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	sign, err := r.enabled(ctx, "commit.gpgSign")
	if err != nil {
		return "", err
	}
	flag := "--no-gpg-sign"
	if sign {
		flag = "-S"
	}
	return r.commitTree(ctx, call{args: []string{"commit-tree", flag}}, tree, message, parents)
}

const ownEmail = "machine@localhost"

// HasOwn reports whether one of the commits from base to head only saves work, and is not meant for a history.
func (r *Repo) HasOwn(ctx context.Context, base, head string) (bool, error) {
	if base == head {
		return false, nil
	}
	out, err := r.ask(ctx, "rev-list", "-1", "--fixed-strings", "--committer=machine <"+ownEmail+">", head, "^"+base, "--")
	return out != "", err
}

// ownCommit writes a commit that joins no branch, and so needs no identity of the user's.
func (r *Repo) ownCommit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	return r.commitTree(ctx, call{
		args: []string{"commit-tree", "--no-gpg-sign"},
		env: []string{
			"GIT_AUTHOR_NAME=machine", "GIT_AUTHOR_EMAIL=" + ownEmail,
			"GIT_COMMITTER_NAME=machine", "GIT_COMMITTER_EMAIL=" + ownEmail,
		},
	}, tree, message, parents)
}

func (r *Repo) commitTree(ctx context.Context, c call, tree, message string, parents []string) (string, error) {
	for i, parent := range parents {
		if parent != "" && !slices.Contains(parents[:i], parent) {
			c.args = append(c.args, "-p", parent)
		}
	}
	c.args = append(c.args, tree)
	c.stdin = strings.TrimSpace(message) + "\n"
	out, err := r.run(ctx, c)
	return strings.TrimSpace(out), err
}

// MoveHead moves the checked-out branch from one commit ("" for none) to another,
// and makes the index match. The files stay as they are.
func (r *Repo) MoveHead(ctx context.Context, from, to, reason string) error {
	if from != to {
		if err := r.unlocked("index.lock"); err != nil {
			return err
		}
		if err := r.write(ctx, "update-ref", "-m", reason, "HEAD", to, from); err != nil {
			return err
		}
	}
	return r.write(ctx, "reset", "-q", "--no-refresh", "--no-recurse-submodules", "HEAD", "--")
}

// unlocked fails early on a lock that would stop a change half-way.
func (r *Repo) unlocked(name string) error {
	dir := r.gitDir
	if strings.HasPrefix(name, heads) {
		dir = r.common
	}
	if file := filepath.Join(dir, name); Exists(file) {
		return fmt.Errorf("%s", heldLock(file))
	}
	return nil
}

// Message returns the message of a commit.
func (r *Repo) Message(ctx context.Context, commit string) (string, error) {
	out, err := r.ask(ctx, "log", "-1", "--format=%B", "--no-show-signature", "--encoding=UTF-8", commit, "--")
	return strings.TrimSpace(out), err
}

// Strays reports whether the commits from base to head touch a file that tree has as in base.
func (r *Repo) Strays(ctx context.Context, base, head, tree string) (bool, error) {
	if base == head {
		return false, nil
	}
	touched, err := r.ask(ctx, "log", "--format=", "--name-only", "-z", "-c", "--no-renames", "--no-show-signature", head, "^"+base, "--")
	if err != nil {
		return false, err
	}
	changes, err := r.Diff(ctx, base, tree)
	if err != nil {
		return false, err
	}
	changed := map[string]bool{"": true} // log puts empty records between commits
	for _, c := range changes {
		changed[c.Path] = true
	}
	return slices.ContainsFunc(records(touched), func(path string) bool { return !changed[path] }), nil
}

// Hooks keeps those of the hooks, each a name and arguments, that git would run.
func (r *Repo) Hooks(ctx context.Context, hooks ...[]string) ([][]string, error) {
	dir, err := r.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return slices.DeleteFunc(hooks, func(hook []string) bool {
		info, err := os.Stat(filepath.Join(dir, hook[0]))
		return err != nil || info.Mode()&0o111 == 0
	}), err
}

// Staged calls f with the environment in which git sees tree as staged.
// It returns the tree that is staged afterwards. The real index does not change.
func (r *Repo) Staged(ctx context.Context, tree string, f func(env []string) error) (string, error) {
	index, err := r.newIndex()
	if err != nil {
		return "", err
	}
	defer index.close()
	if err := index.copyReal(); err != nil {
		return "", err
	}
	if _, err := index.run(ctx, "", "read-tree", "--reset", tree); err != nil {
		return "", err
	}
	if _, err := index.run(ctx, "", "update-index", "-q", "--refresh"); err != nil && !exited(err, 1) {
		return "", err
	}
	if err := f(index.env()); err != nil {
		return "", err
	}
	return index.writeTree(ctx)
}
