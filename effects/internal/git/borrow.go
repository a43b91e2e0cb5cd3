package git

import "context"

// Borrow puts the checkout r on a new branch, with its uncommitted work. Unless w is Fresh it may be there already.
func (r *Repo) Borrow(ctx context.Context, w Worktree) error {
	if err := r.CheckBranch(ctx, w.Branch); err != nil {
		return err
	}
	return r.exclusively(ctx, func(r *Repo) error {
		current, err := r.Branch(ctx)
		if err != nil {
			return err
		}
		if err := r.Require(ctx, r.Root, current); err != nil || current == w.Branch && !w.Fresh {
			return err
		}
		if tip, err := r.Commit(ctx, heads+w.Branch); err != nil {
			return err
		} else if tip != "" {
			return branchExists(w.Branch)
		}
		base, err := r.newBranchBase(ctx, w)
		if err == nil {
			err = w.Creating()
		}
		if err != nil {
			return err
		}
		return r.switchTo(ctx, "--no-track", "-c", w.Branch, base)
	})
}

func (r *Repo) switchTo(ctx context.Context, args ...string) error {
	if err := r.write(ctx, append([]string{"switch", "-q", "--no-overwrite-ignore", "--no-guess"}, args...)...); err != nil {
		return problemf("%s cannot change its branch: %v", r.Root, err)
	}
	return nil
}

// giveBack is the part of Clean for a borrowed checkout. One that has left the branch is left alone.
func (r *Repo) giveBack(ctx context.Context, c Cleanup, tip string) error {
	w, err := r.open(ctx, c.Path)
	if err != nil {
		return err
	}
	if current, err := w.Branch(ctx); err != nil {
		return err
	} else if current != c.Branch {
		return r.saveWork(ctx, c, tip, Fingerprint{Clean: true})
	}
	if err := w.Require(ctx, c.Path, c.Branch); err != nil {
		return err
	}
	work, err := w.Fingerprint(ctx, View{Ignore: c.Ignore})
	if err == nil {
		err = r.saveWork(ctx, c, tip, work)
	}
	// Only files that the index has go with it, and all of those have been saved.
	if err == nil && !work.Clean {
		if err = w.write(ctx, "read-tree", "--reset", work.Tree); err == nil {
			err = w.write(ctx, "read-tree", "--reset", "-u", "HEAD")
		}
	}
	if err != nil {
		return err
	}
	if *c.Back == "" {
		return w.switchTo(ctx, "--detach", fullName(c.Into))
	}
	return w.switchTo(ctx, "--", *c.Back)
}
