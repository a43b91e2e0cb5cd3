package repos

import (
	"context"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
)

// A draft is the commit that git.commit is to give. With an ID, it is there already.
type draft struct {
	git.Commit
	source   []string // of the message, for prepare-commit-msg
	replaced int      // the commits whose messages it leaves behind
}

func (c *committer) draft(ctx context.Context) (draft, error) {
	saved := slices.ContainsFunc(c.commits, func(commit git.Commit) bool { return commit.Own })
	var last git.Commit
	if len(c.commits) > 0 {
		last = c.commits[len(c.commits)-1]
	}
	reword := c.Insist && last.Message != strings.TrimSpace(c.Message)
	switch {
	case len(c.commits) == 0:
		return c.on(ctx, c.head)
	case saved || c.History == "squash":
		if c.head == c.Made && len(c.commits) == 1 && last.Tree == c.Tree && !reword {
			return draft{Commit: last}, nil
		}
		return c.squash(ctx, last.Tree == c.Tree && !saved)
	// A commit of ours that was sent back is not one of the worker's to keep.
	case c.History == "keep" && (last.Tree == c.Tree && reword || last.Tree != c.Tree && last.ID == c.Made):
		d := draft{Commit: last, source: []string{"message"}}
		if d.ID, d.Tree = "", c.Tree; reword {
			d.Message = c.Message
		}
		return d, nil
	case c.History == "keep":
		return c.on(ctx, c.head)
	}
	if strays, err := c.repo.Strays(ctx, c.base, c.head, c.Tree); err != nil {
		return draft{}, err
	} else if len(strays) == 0 {
		return c.on(ctx, c.head)
	}
	return c.on(ctx, c.base)
}

// on drafts a commit with the given message, unless parent has the tree.
func (c *committer) on(ctx context.Context, parent string) (draft, error) {
	d := draft{Commit: git.Commit{Tree: c.Tree, Parents: []string{parent}, Message: c.Message}, source: []string{"message"}}
	if parent == "" {
		return d, nil
	}
	tree, err := c.repo.Tree(ctx, parent)
	if tree == c.Tree {
		d.ID = parent
	}
	return d, err
}

// squash drafts one commit in place of all. It keeps their authors, and a message that describes the whole work.
func (c *committer) squash(ctx context.Context, committed bool) (draft, error) {
	d, err := c.on(ctx, c.base)
	work := slices.DeleteFunc(slices.Clone(c.commits), func(commit git.Commit) bool { return commit.IsMerge() || commit.Own })
	if err != nil || len(work) == 0 {
		return d, err
	}
	lender := slices.IndexFunc(work, func(commit git.Commit) bool { return commit.ID == c.Made })
	if d.replaced = len(work); lender >= 0 {
		d.replaced--
	} else if len(work) == 1 && committed && !c.Insist {
		lender, d.replaced = 0, 0
	}
	d.Author = git.Author{Name: work[0].Author.Name, Email: work[0].Author.Email}
	if lender >= 0 && !c.Insist {
		d.Author, d.Message, d.source = work[lender].Author, work[lender].Message, []string{"commit", work[lender].ID}
	}
	var others []string
	for _, commit := range work {
		if commit.Author.Email != d.Author.Email {
			others = append(others, commit.Author.String())
		}
	}
	d.Message, err = c.repo.Credit(ctx, d.Message, others)
	return d, err
}
