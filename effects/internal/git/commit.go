package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// NewCommit writes a commit by the user, signed if they sign their commits. No ref moves.
func (r *Repo) NewCommit(ctx context.Context, c Commit) (string, error) {
	sign, err := r.Signs(ctx)
	if err != nil {
		return "", err
	}
	write := call{args: []string{"commit-tree", "--no-gpg-sign"}}
	if sign {
		write.args[1] = "-S"
	}
	for name, value := range map[string]string{"NAME": c.Author.Name, "EMAIL": c.Author.Email, "DATE": c.Author.Date} {
		if value != "" {
			write.env = append(write.env, "GIT_AUTHOR_"+name+"="+value)
		}
	}
	return r.commitTree(ctx, write, c.Tree, c.Message, c.Parents)
}

// Signs reports whether the user's commits are signed.
func (r *Repo) Signs(ctx context.Context) (bool, error) { return r.enabled(ctx, "commit.gpgSign") }

const ownEmail = "machine@localhost"

// OwnCommit writes a commit that joins no branch, and so needs no identity of the user's.
func (r *Repo) OwnCommit(ctx context.Context, tree, message string, parents ...string) (string, error) {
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

// MoveHead is SetHead, and makes the index match. The files stay as they are.
func (r *Repo) MoveHead(ctx context.Context, from, to, reason string) error {
	if err := r.SetHead(ctx, from, to, reason); err != nil {
		return err
	}
	return r.write(ctx, "reset", "-q", "--no-refresh", "--no-recurse-submodules", "HEAD", "--")
}

// SetHead moves the checked-out branch from one commit ("" for none) to another.
func (r *Repo) SetHead(ctx context.Context, from, to, reason string) error {
	if from == to {
		return nil
	} else if err := r.unlocked("index.lock"); err != nil {
		return err
	}
	return r.write(ctx, "update-ref", "-m", reason, "HEAD", to, from)
}

// unlocked fails early on a lock that would stop a change half-way.
func (r *Repo) unlocked(name string) error {
	if file := r.gitFile(name); Exists(file) {
		return fmt.Errorf("%s", heldLock(file))
	}
	return nil
}

func (r *Repo) gitFile(name string) string {
	if strings.HasPrefix(name, heads) {
		return filepath.Join(r.common, name)
	}
	return filepath.Join(r.gitDir, name)
}

// Message returns the message of a commit.
func (r *Repo) Message(ctx context.Context, commit string) (string, error) {
	out, err := r.ask(ctx, "log", "-1", "--format=%B", "--no-show-signature", "--encoding=UTF-8", commit, "--")
	return strings.TrimSpace(out), err
}

// Strays lists the files that the commits from base to head touch, and that tree has as in base.
func (r *Repo) Strays(ctx context.Context, base, head, tree string) ([]string, error) {
	if base == head {
		return nil, nil
	}
	touched, err := r.ask(ctx, "log", "--format=", "--name-only", "-z", "-c", "--no-renames", "--no-show-signature", head, "^"+base, "--")
	if err != nil {
		return nil, err
	}
	changes, err := r.Diff(ctx, base, tree)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{"": true} // log puts empty records between commits
	for _, c := range changes {
		changed[c.Path] = true
	}
	strays := slices.DeleteFunc(records(touched), func(path string) bool { return changed[path] })
	return slices.Compact(slices.Sorted(slices.Values(strays))), nil
}
