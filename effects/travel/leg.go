package travel

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
)

// A fleet's host works in a mirror: a clone that is made the remote's likeness before each leg, and whose landings are pushed.

// fetchedRecords is where a mirror notes the remote's records, as the lease for pushing its own.
const fetchedRecords = "refs/machine-remote/records"

// Mirror makes sure that dir is a clone of url with some of git's settings, and that git can commit there.
func Mirror(ctx context.Context, url, dir string, settings map[string]string) error {
	repo, err := git.Mirror(ctx, url, dir)
	if err == nil {
		err = cmp.Or(repo.Configure(ctx, settings), repo.Configure(ctx, map[string]string{"machine.mirror": repo.Root}))
	}
	if err == nil {
		_, err = repo.User(ctx)
	}
	return err
}

// Discard removes a folder with a mirror and its worktrees.
func Discard(dir string) error { return git.RemoveAll(dir) }

// IsMirror is false for a checkout in which a mirror lies that has lost its git folder.
func (t *Remote) IsMirror() bool { return t.mirror == t.git.Root }

// Continues reports whether p comes from the parcel of its run that this clone last pushed.
func (t *Remote) Continues(ctx context.Context, p *Parcel) bool {
	ours, err := t.recall(ctx, p.Run, held)
	if err != nil || ours == nil {
		return false
	}
	follows, _ := t.git.Holds(ctx, p.Commit, ours.Commit) // when unsure, it does not
	return follows
}

// Reflect throws away all that a mirror has and the remote has not. If spare names a run, its copy and its worktree stay.
func (t *Remote) Reflect(ctx context.Context, spare string) error {
	if !t.IsMirror() {
		return machine.Errorf(machine.Fault, "", "%s is no worker's clone, so it is not reset", t.git.Root)
	}
	branch, _, err := t.trust(ctx)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = t.git.FetchRefs(limited, [2]string{git.BranchRef(""), t.git.Tracking("")}, [2]string{git.Records, git.Records}, [2]string{git.Records, fetchedRecords})
	if err != nil {
		return err
	}
	var worktree checkout
	if spare != "" {
		worktree, err = t.lastLaid(ctx, spare)
	}
	if err == nil {
		err = t.git.Reflect(ctx, branch, git.Real(worktree.Dir))
	}
	if err == nil {
		err = t.forgetAllBut(ctx, spare)
	}
	return err
}

func (t *Remote) forgetAllBut(ctx context.Context, spare string) error {
	reports, runs, err := t.Runtime.Runs(machine.Filter{})
	for _, report := range reports {
		runs = append(runs, report.Run)
	}
	for _, run := range slices.DeleteFunc(runs, func(run string) bool { return run == spare }) {
		err = cmp.Or(err, t.Runtime.SetAway(run, t.Name), t.Runtime.Prune(ctx, run))
	}
	folders, _ := os.ReadDir(t.Runtime.RunDir("")) // those of an unpacking that was cut short have no run
	for _, folder := range folders {
		if folder.Name() != spare {
			err = cmp.Or(err, git.RemoveAll(t.Runtime.RunDir(folder.Name())))
		}
	}
	for _, folder := range []string{git.RunsFolder, fetched} {
		refs, listed := t.git.Refs(ctx, folder)
		for name := range refs {
			if refs[name] = ""; spare != "" && strings.HasPrefix(folder+name, git.RunFolder(spare)) {
				delete(refs, name)
			}
		}
		err = cmp.Or(err, listed, t.git.SetRefs(ctx, folder, refs))
	}
	return err
}

// Unpack brings a run that this clone has taken into it, and carries out any decision that it holds.
func (t *Remote) Unpack(ctx context.Context, v *Verified) (machine.Report, error) {
	u := &unpacker{Remote: t, Verified: v, overrule: true}
	return u.unpack(ctx, func() error { return nil })
}

// Save pushes a run that this clone has taken, with what it has landed, and releases it.
// It is refused as [machine.Stale] if the run has been taken since.
func (t *Remote) Save(ctx context.Context, run string, f Fleet) error {
	return t.Runtime.Still(ctx, run, func() error {
		was, err := t.recall(ctx, run, held)
		if err == nil {
			err = t.save(ctx, was, Label{Run: run, Fleet: f})
		}
		if err != nil {
			return err
		}
		return t.Runtime.SetAway(run, t.Name)
	})
}

// Release gives back a run that this clone has taken, as it was last pushed.
func (t *Remote) Release(ctx context.Context, run string, change func(*Label)) error {
	was, err := t.recall(ctx, run, held)
	if err != nil {
		return err
	}
	l := was.Label
	l.Holder, l.Fleet.Working = "", false
	change(&l)
	_, err = t.Relabel(ctx, was, l)
	return err
}

// save pushes a run that the caller has locked, in place of was.
func (t *Remote) save(ctx context.Context, was *Parcel, l Label) error {
	p, err := t.pack(ctx, was, l)
	if err != nil {
		return err
	}
	var landed []git.Update
	if was.Fleet.Working {
		if landed, err = t.landings(ctx, l.Run, was.Seq); err != nil {
			return err
		}
	}
	if err := t.send(ctx, was, p, landed...); err != nil {
		return err
	}
	if i := slices.IndexFunc(landed, func(u git.Update) bool { return u.Ref == git.Records }); i >= 0 {
		err = t.git.Keep(ctx, fetchedRecords, landed[i].To)
	}
	return cmp.Or(err, t.remember(ctx, p, held, laid))
}

// landings gives what the effect git.land has done after entry seq, and the records of that.
// They come from the journal, so that a branch which a worker has moved by hand is never pushed.
func (t *Remote) landings(ctx context.Context, run string, seq int) (updates []git.Update, err error) {
	entries, err := t.Runtime.Entries(run)
	lands := false
	for i := 1; i < len(entries) && err == nil; i++ {
		var with struct{ Branch, From, To string }
		var out struct{ Status string }
		asked, e := entries[i-1].Effect, entries[i]
		if asked == nil || asked.Effect != "git.land" || e.Input.Kind != machine.Result ||
			json.Unmarshal(asked.With, &with) != nil || json.Unmarshal(e.Input.Data, &out) != nil || out.Status != "landed" {
			continue
		} else if lands = true; e.Seq <= seq {
			continue
		}
		u := git.Update{Ref: git.BranchRef(with.Branch)}
		if u.To, err = t.git.MustCommit(ctx, with.To); err != nil {
			break
		} else if first := slices.IndexFunc(updates, func(o git.Update) bool { return o.Ref == u.Ref }); first >= 0 {
			updates[first].To = u.To
		} else if u.From, err = t.git.MustCommit(ctx, with.From); err == nil {
			updates, err = append(updates, u), t.checkFetched(ctx, with.Branch, u.From)
		}
	}
	if err != nil || !lands {
		return nil, err
	}
	records := git.Update{Ref: git.Records}
	if records.From, err = t.git.Commit(ctx, fetchedRecords); err == nil {
		records.To, err = t.git.Commit(ctx, git.Records)
	}
	if records.To != records.From && records.To != "" {
		updates = append(updates, records)
	}
	return updates, err
}

// checkFetched tells a branch that was moved in the mirror from one that another landing has moved, which is worth another try.
func (t *Remote) checkFetched(ctx context.Context, branch, from string) error {
	tip, err := t.git.Commit(ctx, t.git.Tracking(branch))
	if has, _ := t.git.Holds(ctx, tip, from); err == nil && !has {
		return machine.Errorf(machine.Fault, "", "the landing rests on commits of %s that were made on this host, and that %s lacks", branch, t.Name)
	}
	return err
}
