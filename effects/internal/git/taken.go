package git

import (
	"context"
	"errors"
	"slices"
)

// Uncommitted work can be taken up into another checkout as a tree. The originals stay until it lands.

// Uncommitted lists what is staged, changed or new, with a new folder as one. It reads no file.
func (r *Repo) Uncommitted(ctx context.Context) (paths []string, err error) {
	out, err := r.ask(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	for _, entry := range records(out) {
		if !r.isPlaceholder(entry[3:], entry[0] == '?') {
			paths = append(paths, entry[3:])
		}
	}
	return paths, err
}

// Lay makes the files of a new checkout those of a tree, with nothing staged.
func (r *Repo) Lay(ctx context.Context, tree string) error {
	if err := r.write(ctx, "read-tree", "--reset", "-u", tree); err != nil {
		return err
	}
	return r.unstage(ctx)
}

// mergeOver is mergeWhole, over uncommitted files that are still as in the tree taken.
func (r *Repo) mergeOver(ctx context.Context, branch, to, taken string) error {
	originals, err := r.originals(ctx, to, taken)
	if err != nil {
		return err
	} else if len(originals) == 0 {
		return r.mergeWhole(ctx, branch, to)
	}
	if err = r.putBack(ctx, originals); err == nil {
		err = r.mergeWhole(ctx, branch, to)
	}
	if err != nil && ctx.Err() == nil {
		err = errors.Join(err, r.onPaths(ctx, originals, "restore", "--source="+taken, "--worktree"))
	}
	return err
}

// originals lists the uncommitted files in the way of a merge. If taken lacks any of their work, it lists none.
func (r *Repo) originals(ctx context.Context, to, taken string) ([]string, error) {
	now, err := r.Fingerprint(ctx, View{})
	if err != nil {
		return nil, err
	}
	var failure error
	differs := func(args ...string) map[string]bool {
		out, err := r.ask(ctx, slices.Concat(args[:1], []string{"-r", "-z", "--name-only", "--no-renames"}, args[1:], []string{"--"})...)
		set := map[string]bool{}
		for _, path := range records(out) {
			set[path] = true
		}
		failure = errors.Join(failure, err)
		return set
	}
	dirty, edited := differs("diff-tree", "HEAD", now.Tree), differs("diff-tree", taken, now.Tree)
	staged, stagedOtherwise := differs("diff-index", "--cached", "HEAD"), differs("diff-index", "--cached", taken)
	var paths []string
	for path := range differs("diff-tree", "HEAD", to) {
		if dirty[path] && edited[path] || staged[path] && stagedOtherwise[path] {
			return nil, failure
		} else if dirty[path] {
			paths = append(paths, path)
		}
	}
	return paths, failure
}
