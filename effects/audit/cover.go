package audit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/machine/machine/effects/internal/git"
)

// A binding is what an approval was bound to, and so what its signature covers.
type binding struct{ Base, Tree, Commit string }

// mark is what a commit has in common with any rebase of it.
func mark(c git.Commit) string { return fmt.Sprintf("mark-%x", sha256.Sum256([]byte(c.Message)))[:37] }

// checkCommit accepts the approved tree, or the approved change made cleanly on a commit that is trusted.
func (a *auditor) checkCommit(ctx context.Context, rec *Record, report *Report) error {
	tree, err := a.repo.Tree(ctx, a.Commit)
	switch {
	case err != nil:
		return err
	case report.Approved == nil:
		return unbound(a.Commit)
	case report.Approved.Tree == tree:
		return nil
	}
	if clean, err := a.isApplied(ctx, rec, report.bound, tree); clean || err != nil {
		return err
	}
	return findingf(0, "have what has changed since proved and approved too",
		"%s has the tree %.12s, but the approval of %s was for %.12s", a.Commit, tree, report.Approved.State, report.Approved.Tree)
}

func unbound(commit string) Finding {
	return findingf(0, "export the run after its approval; the gate needs a bind that gives a tree",
		"the record holds no approval that is bound to a tree, so it says nothing of %s", commit)
}

func (a *auditor) isApplied(ctx context.Context, rec *Record, b binding, tree string) (bool, error) {
	commit, err := a.repo.Commit(ctx, a.Commit)
	if err != nil || commit == "" {
		return false, err
	}
	repo, err := a.beside(ctx, rec)
	if err != nil {
		return false, err
	}
	onto, err := repo.MergeBase(ctx, commit, a.commits[0])
	if err == nil && onto == commit { // it has landed
		onto, err = repo.Commit(ctx, commit+"^")
	}
	if err != nil || onto == "" || !git.IsID(b.Base) || repo.Whole(ctx, b.Base, b.Tree) != nil {
		return false, err
	}
	var merged string
	if old, _ := repo.Tree(ctx, b.Base); old == b.Tree { // the gate was bound to the work's own commit
		merged, _, err = repo.MergeTrees(ctx, onto, b.Base)
	} else {
		merged, _, err = repo.Pick(ctx, onto, b.Base, b.Tree)
	}
	return merged == tree, err
}

// approvedCommits lists those that a binding stands for. A bare tree stands for one with no id and any message.
func approvedCommits(ctx context.Context, repo *git.Repo, b binding) ([]git.Commit, error) {
	base, err := repo.Commit(ctx, b.Base)
	if err != nil || base == "" || base != b.Base {
		return nil, findingf(0, "fetch the whole history", "its approval is for a change to %q, which is no commit here", b.Base)
	}
	if old, _ := repo.Tree(ctx, base); old == b.Tree && b.Commit == "" { // the gate was bound to the work's own commit
		return repo.Commits(ctx, base, base+"^@")
	} else if b.Commit == "" {
		return []git.Commit{{Tree: b.Tree, Parents: []string{base}}}, nil
	}
	if tree, _ := repo.Tree(ctx, b.Commit); !git.IsID(b.Commit) || tree != b.Tree {
		return nil, findingf(0, "", "it does not hold the commit %.12s, with the tree that was approved", b.Commit)
	}
	return repo.Commits(ctx, b.Commit, base)
}

// match finds each approved commit among some others, as it is or cleanly rebased. A part of the work proves nothing.
func match(ctx context.Context, repo *git.Repo, approved, among []git.Commit) (found map[string]string, err error) {
	found = map[string]string{}
	for _, a := range approved {
		if slices.ContainsFunc(among, func(c git.Commit) bool { return c.ID == a.ID }) {
			found[a.ID] = asApproved
			continue
		} else if len(a.Parents) != 1 {
			continue
		}
		i := slices.IndexFunc(among, func(c git.Commit) bool {
			if err != nil || found[c.ID] != "" || len(c.Parents) != 1 || a.ID != "" && (c.Message != a.Message || c.Author.Email != a.Author.Email) {
				return false
			}
			var tree string
			tree, _, err = repo.Pick(ctx, c.Parents[0], a.Parents[0], a.Tree)
			return tree == c.Tree
		})
		if err != nil {
			return nil, err
		} else if i < 0 {
			return nil, findingf(0, "have what has changed since proved and approved too",
				"it approves %.12s %q, and the range has neither that nor a clean rebase of it", a.ID, a.Subject())
		}
		found[among[i].ID] = asRebased
	}
	return found, nil
}

// isCleanMerge reports whether a commit adds nothing to what git makes of its two parents.
func isCleanMerge(ctx context.Context, repo *git.Repo, c git.Commit) (bool, error) {
	if len(c.Parents) != 2 {
		return false, nil
	} else if shared, err := repo.MergeBase(ctx, c.Parents[0], c.Parents[1]); err != nil || shared == "" {
		return false, err
	}
	tree, _, err := repo.MergeTrees(ctx, c.Parents[0], c.Parents[1])
	return tree == c.Tree, err
}
