package machine

import (
	"cmp"
	"context"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// A Command is an input from outside.
type Command struct {
	Run   string
	Input Input  // the runtime fills in Time and Caller
	Seq   *int   // if set, the command holds only while the run is there
	Sign  Signer // of a decision, where the spec has approvers

	receipt *store.Receipt
}

// Send gives a command to a run and advances it to its next pause.
// [Resume] also looks again at what an awaiting run waits for, and leaves any other as it is.
func (r *Runtime) Send(ctx context.Context, c Command) (Report, error) {
	switch c.Input.Kind {
	case Migrate:
		return Report{}, core.Errorf(Invalid, "", "a migration needs a spec to move to")
	case Result, Wake, Relocate:
		return Report{}, core.Errorf(Invalid, "", "a %s is what the runtime observes, and cannot be sent to it", c.Input.Kind)
	}
	return r.send(ctx, c, nil)
}

// Try reports whether s would turn in down, even if it were signed. It changes nothing.
func (r *Runtime) Try(s Snapshot, in Input) error {
	if err := r.checkHere(s.Run); err != nil {
		return err
	}
	sp, err := r.Pinned(s.Spec)
	if err != nil {
		return err
	}
	a := r.newAdvance(s, sp)
	if core.ByPerson(in.Kind) {
		if err := r.checkJournal(s); err != nil {
			return err
		}
	}
	entry, err := core.DryRun(sp, s, a.stamp(in))
	if err != nil {
		r.trace(sp, entry)
	} else if entry.Effect != nil {
		err = a.Stranded
	}
	return err
}

// send uses sp, if it is given, in place of the run's pinned spec.
func (r *Runtime) send(ctx context.Context, c Command, sp *spec.Spec) (Report, error) {
	if row, err := r.store.Run(c.Run); err != nil || row == nil {
		return r.Status(c.Run)
	}
	lock, err := r.lock(ctx, c.Run)
	if err != nil {
		report, _ := r.Status(c.Run)
		return report, err
	}
	if err := r.checkHere(c.Run); err != nil {
		lock.Close()
		report, _ := r.Status(c.Run)
		return report, err
	}
	s, err := r.snapshot(c.Run)
	if err != nil {
		lock.Close()
		return Report{}, err
	}
	a := r.newAdvance(s, nil)
	a.lock = lock
	defer a.release(ctx)
	if s.Owner == r.opts.Caller {
		a.Seen = s
	}
	return a.finish(a.command(ctx, c, sp))
}

func (a *advance) command(ctx context.Context, c Command, next *spec.Spec) (err error) {
	if c.Seq != nil && *c.Seq != a.Seq {
		return core.Errorf(Stale, "", "run %s has moved: it is at seq %d, not %d", a.Run, a.Seq, *c.Seq)
	}
	if core.ByPerson(c.Input.Kind) {
		if err := a.checkJournal(a.Snapshot); err != nil {
			return err
		}
	}
	if a.lifecycle, err = a.Pinned(a.Spec); err != nil {
		return err
	}
	if err := a.relocate(); err != nil {
		return err
	}
	a.last, a.receipt = Entry{}, c.receipt // the command itself has stored nothing yet
	if c.Input.Kind != Resume || a.Work != nil {
		in, err := a.sign(ctx, c, cmp.Or(next, a.lifecycle))
		if err != nil {
			return err
		}
		a.lifecycle = cmp.Or(next, a.lifecycle)
		if err := a.apply(in); err != nil {
			return err
		}
	}
	return a.proceed(ctx)
}
