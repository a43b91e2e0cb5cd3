package git

import (
	"context"
	"errors"
	"fmt"
)

// MergeTrees merges two commit ids without a checkout.
// It returns the tree, or "" and the files that conflict.
func (r *Repo) MergeTrees(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	out, err := r.ask(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	switch fields := records(out); {
	case err == nil:
		return fields[0], nil, nil
	case exited(err, 1) && len(fields) > 0:
		return "", fields[1:], nil
	}
	return "", nil, err
}

// FastForward moves a branch, and the checkout that has it, between two commit ids.
// It returns where the branch is afterwards, which is elsewhere if it was not at from.
// Anything in the way is a Problem, but for files that are as in the tree taken, if that is not "".
func (r *Repo) FastForward(ctx context.Context, branch, from, to, taken string) (tip string, err error) {
	if forward, err := r.Holds(ctx, to, from); err != nil {
		return "", err
	} else if !forward {
		return "", fmt.Errorf("fast-forward %s: %s does not descend from %s", branch, to, from)
	}
	err = r.exclusively(ctx, func(r *Repo) error {
		if err := r.undoKilledMerge(ctx); err != nil {
			return err
		}
		if tip, err = r.Tip(ctx, branch); err != nil || tip != from || tip == to {
			return err
		}
		refusal := r.fastForward(ctx, branch, to, taken)
		if tip, err = r.Tip(ctx, branch); err != nil || tip != from {
			return err
		}
		if refusal == nil {
			refusal = errors.New("git left it where it was")
		}
		return problemf("%s cannot move: %v", branch, refusal)
	})
	return tip, err
}

func (r *Repo) fastForward(ctx context.Context, branch, to, taken string) error {
	dir, err := r.checkoutOf(ctx, branch)
	if err != nil {
		return err
	}
	if dir == "" {
		// Unlike update-ref, fetch refuses a branch that is being rebased or bisected.
		return r.write(ctx, "fetch", "-q", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", ".", to+":"+heads+branch)
	}
	checkout, err := r.open(ctx, dir)
	if err != nil {
		return err
	}
	if err := checkout.Require(ctx, dir, branch); err != nil {
		return err
	}
	// Merge writes the files before it moves the ref.
	for _, lock := range mergeLocks(branch) {
		if err := checkout.unlocked(lock); err != nil {
			return err
		}
	}
	if taken != "" {
		return checkout.mergeOver(ctx, branch, to, taken)
	}
	return checkout.mergeWhole(ctx, branch, to)
}

func mergeLocks(branch string) []string {
	return []string{"index.lock", "HEAD.lock", "ORIG_HEAD.lock", heads + branch + ".lock"}
}
