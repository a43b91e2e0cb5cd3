package travel

import (
	"cmp"
	"context"
	"os"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/machine"
)

// asideMark starts the name of a ref with work that a pull has replaced.
const asideMark = "aside-"

// A layer puts a run's files in its checkout, and reports whether that may lack the ignored ones.
type layer func() (bare bool, err error)

// planCheckout refuses whatever is in the way of the run's files, and changes nothing.
func (u *unpacker) planCheckout(ctx context.Context, diverged bool) (layer, error) {
	last, err := u.lastLaid(ctx, u.Run)
	if err != nil {
		return nil, err
	} else if u.top == "" {
		if last.Dir != u.git.Root && git.Exists(last.Dir) {
			u.note("the run has no more use for %s; `git worktree remove` takes it away", last.Dir)
		}
		return func() (bool, error) { return false, nil }, nil
	} else if entries, _ := os.ReadDir(u.top); len(entries) == 0 {
		return u.planNew(ctx, last)
	}
	repo, err := git.Open(ctx, u.top, nil)
	inPlace := u.top == u.git.Root
	if err != nil || repo.Root != u.top || repo.Common() != u.git.Common() || !inPlace && !u.known && !u.resumed && last.Dir == "" && !u.onBranch(ctx, repo) {
		return nil, machine.Errorf(machine.Refused, "move it away", "%s is in the way of the worktree of run %s", u.top, u.Run)
	} else if op := repo.Busy(); op != "" {
		return nil, machine.Errorf(machine.Refused, "finish it, or drop it", "a %s is under way in %s", op, u.top)
	}
	now, err := repo.Fingerprint(ctx, git.View{Ignore: ignored(u.work)})
	if err != nil {
		return nil, err
	}
	want := u.from.Checkout
	if !diverged && now.Head == want.Head && last.Head == want.Head && last.Tree == want.Tree && !now.Clean && u.onBranch(ctx, repo) {
		if now.Tree != want.Tree {
			u.note("nobody else has changed a file, so the edits that are only here stay")
		}
		return func() (bool, error) { return false, nil }, nil
	}
	edited := !now.Clean && now.Tree != last.Tree && now.Tree != want.Tree
	if edited && inPlace {
		paths, _ := repo.Uncommitted(ctx) // they only help the message
		return nil, machine.Errorf(machine.Refused, "commit or stash them, or pull in another clone",
			"run %s works in the main checkout, and that has uncommitted changes: %s", u.Run, listing.Files(paths))
	}
	branch, err := u.chooseBranch(ctx, last, inPlace)
	return func() (bool, error) {
		if edited {
			if err := u.setAside(ctx, now.Tree, now.Head); err != nil {
				return false, err
			}
		}
		if err := u.spareBranch(ctx, branch, last); err != nil {
			return false, err
		}
		if inPlace && (now.Head != want.Head || now.Tree != want.Tree) {
			u.note("%s now has the run's files, at commit %.12s on %s", u.top, want.Head, cmp.Or(branch, "no branch"))
		}
		return inPlace, repo.Become(ctx, now.Tree, want.Tree, branch, want.Head)
	}, err
}

func (u *unpacker) onBranch(ctx context.Context, repo *git.Repo) bool {
	branch, err := repo.Branch(ctx)
	return err == nil && branch == u.from.Checkout.Branch
}

func (u *unpacker) planNew(ctx context.Context, last checkout) (layer, error) {
	want := u.from.Checkout
	branch, err := u.chooseBranch(ctx, last, false)
	return func() (bool, error) {
		os.Remove(u.top) // if it is there, it is empty
		if err := cmp.Or(u.spareBranch(ctx, branch, last), u.git.AddDetached(ctx, u.top, want.Head)); err != nil {
			return false, err
		}
		repo, err := git.Open(ctx, u.top, nil)
		if err != nil {
			return false, err
		}
		committed, err := repo.Tree(ctx, want.Head)
		if err != nil {
			return false, err
		}
		return true, repo.Become(ctx, committed, want.Tree, branch, want.Head)
	}, err
}

// lastLaid is the run's checkout as this clone last pushed or pulled it.
func (t *Remote) lastLaid(ctx context.Context, run string) (checkout, error) {
	p, err := t.recall(ctx, run, laid)
	if err != nil || p == nil || p.Cargo == "" {
		return checkout{}, err
	}
	v, err := t.read(ctx, p)
	if err != nil {
		return checkout{}, err
	}
	return v.from.Checkout, nil
}

// chooseBranch gives the run's branch if this clone's one of that name can follow it. The main checkout can do with none.
func (u *unpacker) chooseBranch(ctx context.Context, last checkout, inPlace bool) (string, error) {
	branch := u.from.Checkout.Branch
	if branch == "" {
		return "", nil
	}
	user, err := u.git.CheckoutOf(ctx, branch)
	if err != nil {
		return "", err
	}
	tip, follows, err := u.follows(ctx, branch, last)
	if err != nil {
		return "", err
	}
	published, err := u.git.Commit(ctx, u.git.Tracking(branch))
	elsewhere := user != "" && user != u.top
	switch {
	case inPlace && (elsewhere || !follows):
		return "", err
	case elsewhere:
		return "", machine.Errorf(machine.Refused, "switch that to another", "the branch %s of run %s is checked out in %s", branch, u.Run, user)
	case !follows && !u.known && tip != published:
		return "", machine.Errorf(machine.Refused, "rename or delete it", "this clone has a branch %s with commits that run %s lacks", branch, u.Run)
	}
	return branch, err
}

// follows reports whether a local branch has nothing that the run's refs lack.
func (u *unpacker) follows(ctx context.Context, branch string, last checkout) (tip string, ok bool, err error) {
	if tip, err = u.git.Commit(ctx, git.BranchRef(branch)); err != nil || tip == "" || tip == last.Head {
		return tip, true, err
	}
	ok, err = u.git.Holds(ctx, u.from.Checkout.Head, tip)
	return tip, ok, err
}

// spareBranch saves the commits that moving a branch would drop.
func (u *unpacker) spareBranch(ctx context.Context, branch string, last checkout) error {
	if branch == "" || !u.known {
		return nil
	}
	tip, follows, err := u.follows(ctx, branch, last)
	if err != nil || follows {
		return err
	}
	return u.keepAside(ctx, tip)
}

func (u *unpacker) setAside(ctx context.Context, tree, head string) error {
	commit, err := u.git.OwnCommit(ctx, tree, "The files of run "+u.Run+" before it was pulled", head)
	if err != nil {
		return err
	}
	return u.keepAside(ctx, commit)
}

func (u *unpacker) keepAside(ctx context.Context, commit string) error {
	ref := git.RunRef(u.Run, "discarded", asideMark+commit[:12])
	u.note("work that was only here is saved as %s", ref)
	return u.git.Keep(ctx, ref, commit)
}
