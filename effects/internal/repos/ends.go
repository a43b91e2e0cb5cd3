package repos

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/spec"
)

// Ends gives the base and the tree that git.changes would compare, and keeps neither.
func Ends(ctx context.Context, repo *git.Repo, change spec.Change) (base, tree string, err error) {
	c := &comparer{repo: repo, changesArgs: changesArgs{
		Base: change.Base, Upstream: change.Upstream, Tree: change.Tree, Ignore: git.Paths{Globs: change.Ignore.Globs, Paths: change.Ignore.Paths},
	}}
	if c.Base == "" {
		if c.Base, err = forkPoint(ctx, repo); err != nil {
			return "", "", err
		}
	}
	err = c.findEnds(ctx)
	return c.out.Base, c.out.Tree, err
}

// forkPoint is the newest commit that a checkout shares with the main one.
func forkPoint(ctx context.Context, repo *git.Repo) (string, error) {
	main, err := repo.Main(ctx)
	if err != nil {
		return "", err
	}
	tip, err := main.MustCommit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	return repo.MergeBase(ctx, "HEAD", tip)
}

// findEnds works out the two things to compare.
func (c *comparer) findEnds(ctx context.Context) (err error) {
	repo, with, out := c.repo, c.changesArgs, &c.out
	if out.Head, err = repo.MustCommit(ctx, "HEAD"); err != nil {
		return err
	}
	if out.Base = cmp.Or(with.Base, out.Head); out.Base != out.Head {
		if out.Base, err = repo.MustCommit(ctx, with.Base); err != nil && with.Upstream == "" {
			if tree, notTree := repo.Tree(ctx, with.Base); notTree == nil {
				out.Base, err = tree, nil
			}
		}
		if err != nil {
			return err
		}
	}
	if with.Upstream != "" {
		var commit string
		if with.Tree != "" {
			if commit, err = repo.Commit(ctx, with.Tree); err != nil {
				return err
			}
		}
		if out.Base, err = repo.Advance(ctx, out.Base, cmp.Or(commit, out.Head), with.Upstream); err != nil {
			return err
		}
	}
	base, err := repo.Tree(ctx, out.Base)
	if err != nil {
		return err
	}
	if with.Tree != "" {
		if out.Tree, err = repo.Tree(ctx, with.Tree); err == nil {
			out.Tree, err = repo.Graft(ctx, out.Tree, base, with.Ignore.Has)
		}
		return err
	}
	f, err := repo.Fingerprint(ctx, git.View{Ignore: with.Ignore, Base: base, Crowding: c.crowd.has})
	if err == nil && len(f.Nested) > 0 {
		return git.Problem(fmt.Sprintf("no commit here can hold the work in the inner repository %s; commit it there and `git add` it, or remove it",
			listing.Files(slices.Collect(maps.Keys(f.Nested)))))
	}
	out.Tree, c.crowded = f.Tree, f.New
	return err
}
