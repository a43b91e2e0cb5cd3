package travel

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
)

// Push puts a run on the remote and releases it, so that it takes no more steps here.
// It refuses a run that no clone could pull with the same alsoTrust.
func (t *Remote) Push(ctx context.Context, run string, alsoTrust []string) (p *Parcel, err error) {
	if _, err := t.Runtime.Status(run); err != nil {
		return nil, err
	}
	err = t.Runtime.Still(ctx, run, func() error {
		p, err = t.push(ctx, run, alsoTrust)
		return err
	})
	return p, err
}

func (t *Remote) push(ctx context.Context, run string, alsoTrust []string) (*Parcel, error) {
	report, err := t.Runtime.Status(run)
	if err != nil {
		return nil, err
	}
	ours, err := t.lease(ctx, run)
	if err != nil {
		return nil, err
	}
	was, err := t.Find(ctx, run)
	if err != nil {
		return nil, err
	} else if was == nil && ours != nil {
		return nil, t.vanished(run)
	}
	l := Label{Run: run}
	if was != nil {
		l.Fleet = was.Fleet
	}
	p, err := t.pack(ctx, was, l)
	if err != nil {
		return nil, err
	} else if report.Away != "" && was != nil && was.Holder == "" && was.Cargo == p.Cargo { // it has arrived already
		return was, t.remember(ctx, was, held, laid)
	} else if was.commit() != ours.commit() {
		return nil, t.overtaken(report, was, ours != nil)
	}
	v, err := t.Verify(ctx, p, alsoTrust)
	if err == nil {
		err = t.checkBase(ctx, v)
	}
	if err == nil { // first, so that a kill never leaves the run free in two places
		err = t.Runtime.SetAway(run, t.Name)
	}
	if err != nil {
		return nil, err
	}
	err = t.send(ctx, was, p)
	if _, is := errors.AsType[unsure](err); is {
		return nil, machine.Errorf(machine.Fault, "`machine push "+run+"` finds out, and finishes it", "%v\nrun %s may have arrived, so it takes no step here", err, run)
	} else if err != nil {
		return nil, errors.Join(err, t.Runtime.SetAway(run, report.Away))
	}
	return p, t.remember(ctx, p, held, laid)
}

// overtaken explains why a push would overwrite another's.
func (t *Remote) overtaken(report machine.Report, now *Parcel, known bool) error {
	who := "someone else has moved it"
	if now.Holder != "" {
		who = now.Holder + " holds it"
	}
	switch run := report.Run; {
	case report.Away != "":
		return machine.Errorf(machine.Refused, "`machine pull "+run+"` takes it back", "run %s has been pushed already, and %s", run, who)
	case !known:
		return machine.Errorf(machine.Refused, "start this one again with another --id, or `machine prune --remote "+run+"` if that one has ended", "%s has another run %s", t.Name, run)
	default:
		return machine.Errorf(machine.Stale, "`machine pull "+run+" --take` takes theirs, and sets yours aside", "run %s was taken from this clone, and %s; nothing was pushed", run, who)
	}
}

func (t *Remote) vanished(run string) error {
	return machine.Errorf(machine.Refused, "`machine prune "+run+"` drops a copy that was pushed, and `machine pull "+run+" --take` goes on with this one",
		"%s no longer has run %s, which has probably ended and been pruned", t.Name, run)
}

// checkBase refuses work that builds on commits which only this clone's branch has: another would find its own rewound.
func (t *Remote) checkBase(ctx context.Context, v *Verified) error {
	work := v.work
	if work.Upstream == "" || git.IsRemote(work.Upstream) || !git.IsID(work.Base) || v.Phase == machine.Final {
		return nil
	}
	tip, err := t.git.FetchBranch(ctx, work.Upstream)
	if has, _ := t.git.Holds(ctx, tip, work.Base); err == nil && !has {
		return Tied{v.Run, "it builds on commits of " + work.Upstream + " that " + t.Name + " lacks, and those must be pushed first"}
	}
	return err
}

// A Pulling says how to take a run.
type Pulling struct {
	Take  bool     // even from its holder, or in place of a copy here that has gone another way
	Trust []string // further commits whose specs count
}

// Pull takes a run from the remote into this clone, and carries out a decision that was signed for it.
func (t *Remote) Pull(ctx context.Context, run string, how Pulling) (machine.Report, error) {
	p, err := t.Find(ctx, run)
	if err != nil {
		return machine.Report{}, err
	}
	here, _ := t.Runtime.Status(run) // most often there is none
	ours, err := t.lease(ctx, run)
	if err != nil {
		return machine.Report{}, err
	}
	switch {
	case p == nil && (here.Run == "" || here.Away == "" && ours == nil):
		return machine.Report{}, t.absent(run)
	case p == nil && !how.Take && !ours.is(here.Snapshot) && here.Away != "":
		return machine.Report{}, machine.Errorf(machine.Refused, "`machine push "+run+"` finishes it, and `machine pull "+run+" --take` goes on here",
			"%s does not have run %s, so its push was probably cut short", t.Name, run)
	case p == nil && !how.Take:
		return machine.Report{}, t.vanished(run)
	case p == nil:
		return t.revive(ctx, run)
	case p.Holder != "" && p.Commit == ours.commit() && here.Run != "" && here.Away == "" && here.Seq >= p.Seq:
		here.Says = []string{"this clone holds run " + run + " already"}
		return here, nil
	case p.Holder != "" && p.Commit != ours.commit() && !how.Take:
		return machine.Report{}, machine.Errorf(machine.Refused, "ask them to `machine push "+run+"`; or seize it with --take, without what they have done since",
			"%s holds run %s", p.Holder, run)
	}
	v, err := t.Verify(ctx, p, how.Trust)
	if err != nil {
		return machine.Report{}, err
	}
	resumed := p.Commit == ours.commit() && (p.Holder != "" || p.Phase == machine.Final)
	u := &unpacker{Remote: t, Verified: v, overrule: how.Take, resumed: resumed}
	report, err := u.unpack(ctx, func() error {
		if here.Run != "" { // if this is cut short, the old copy must not pass for the one that is held
			if err := t.Runtime.SetAway(run, t.Name); err != nil {
				return err
			}
		}
		if resumed || p.Phase == machine.Final { // there is nothing to take
			return t.remember(ctx, p, held)
		}
		l := p.Label
		l.Holder, l.Fleet.Working = t.Holder(ctx), false
		_, err := t.Take(ctx, p, l)
		return err
	})
	if report.Phase == machine.Final && p.Phase != machine.Final { // or the ref would go on offering the decision
		if _, failed := t.Push(ctx, run, how.Trust); failed != nil {
			report.Says = append(report.Says, fmt.Sprintf("warning: %s does not know that the run has ended: %v", t.Name, failed))
		}
	}
	return report, err
}

func (p *Parcel) is(s machine.Snapshot) bool { return p != nil && p.Head == s.Head }

// Delivered reports whether a run is known to have reached the remote as it is in a store.
// It uses the network only if the clone remembers no push, as after a prune that was cut short.
func Delivered(ctx context.Context, r *machine.Runtime, s machine.Snapshot) bool {
	_, ours, err := Held(ctx, r, s.Run)
	if err != nil || ours != nil { // what cannot be read is not known
		return ours.is(s)
	}
	t, err := Open(ctx, r)
	if err != nil {
		return false
	}
	p, err := t.Fetch(ctx, s.Run)
	if err != nil || p.Cargo == "" {
		return false
	}
	v, err := t.read(ctx, p)
	return err == nil && len(v.record.Entries) >= s.Seq && machine.HashEntry(v.record.Entries[s.Seq-1]) == s.Head
}

// Take is [Remote.Relabel] for a label that makes this clone the holder.
func (t *Remote) Take(ctx context.Context, was *Parcel, l Label) (*Parcel, error) {
	p, err := t.seal(ctx, was, l, nil)
	if err == nil {
		err = t.send(ctx, was, p)
	}
	if err != nil {
		return nil, err
	}
	return p, t.remember(ctx, p, held)
}

// revive frees the copy of a run whose ref is gone.
func (t *Remote) revive(ctx context.Context, run string) (machine.Report, error) {
	err := t.Runtime.Still(ctx, run, func() error {
		return cmp.Or(t.git.Drop(ctx, git.RunRef(run, memory, held)), t.Runtime.SetAway(run, ""))
	})
	if err != nil {
		return machine.Report{}, err
	}
	return t.Runtime.Status(run)
}

// Checkpoint pushes a run that a store has pulled, and goes on holding it. It is for [machine.Options.Checkpoint]: whoever
// takes the run later then knows that an effect may have run, and a holder who has lost the run does not run it.
func Checkpoint(ctx context.Context, r *machine.Runtime, run string) error {
	t, was, err := Held(ctx, r, run)
	if err != nil || was == nil {
		return err
	} else if was, err = t.lease(ctx, run); err != nil {
		return err
	}
	err = t.save(ctx, was, was.Label)
	if tied, is := errors.AsType[Tied](err); is && !was.Fleet.Working {
		l := was.Label
		l.Stays = tied.Why
		_, err = t.Take(ctx, was, l)
	}
	return err
}
