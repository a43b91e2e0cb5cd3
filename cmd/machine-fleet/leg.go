package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/drive"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

// lastSave bounds the saving of a leg that was told to stop.
const lastSave = time.Minute

// An attempt is one try at a leg, in one slot: take, unpack, work, save.
type attempt struct {
	leg
	*slot
	remote  *travel.Remote
	label   travel.Fleet // as the run's ref is to show it
	verdict *machine.Error
	// unpacked says that the slot's store has the run as it was taken, or as it has gone on from there.
	unpacked bool
	spoilt   bool // the slot's clone is at fault, and is best made anew
}

// runLeg is the activity. Its error has Temporal try again; whatever would fail again is an outcome instead.
func (p *pool) runLeg(ctx context.Context, l leg) (outcome, error) {
	done := make(chan struct{})
	defer close(done)
	go beat(ctx, done)
	s, err := p.acquire(ctx, l.Run)
	if err != nil {
		return outcome{}, err
	}
	defer p.release(s)
	a := &attempt{leg: l, slot: s, label: travel.Fleet{Leg: l.Number, Attempt: int(activity.GetInfo(ctx).Attempt)}}
	began := time.Now()
	out, err := a.run(ctx)
	if err != nil && ctx.Err() == nil && a.spoilt {
		err = errors.Join(err, s.discard())
	}
	if errors.Is(err, context.Canceled) && s.stopping.Err() != nil {
		a.logf("left to another host")
		return outcome{}, temporal.NewApplicationErrorWithOptions("its host was stopped", "", temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign})
	} else if err != nil {
		a.logf("failed: %v", err)
		return outcome{}, cmp.Or(ctx.Err(), err)
	}
	a.logf("%s, after %.1f s%s", out.Stop, time.Since(began).Seconds(), prefixed(": ", cmp.Or(out.Problem, a.label.Detail)))
	return out, nil
}

// beat tells Temporal that this host lives. That is also how a leg hears that it is to stop.
func beat(ctx context.Context, done <-chan struct{}) {
	for tick := time.Tick(activity.GetInfo(ctx).HeartbeatTimeout / 6); ; {
		activity.RecordHeartbeat(ctx)
		select {
		case <-done:
			return
		case <-tick:
		}
	}
}

func (a *attempt) logf(format string, args ...any) {
	a.log.Printf("%s leg %d.%d: %s", a.Run, a.Number, a.label.Attempt, view.Printable(fmt.Sprintf(format, args...)))
}

func prefixed(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func (a *attempt) run(ctx context.Context) (outcome, error) {
	if err := a.ready(ctx); err != nil {
		return outcome{}, err
	}
	a.spoilt = true // unless it opens
	return app.WithRemote(ctx, a.app, func(t *travel.Remote) (outcome, error) {
		a.remote = t
		spare := a.saved
		if a.saved = ""; spare != a.Run {
			spare = ""
		}
		if err := a.reset(ctx, spare); err != nil {
			return outcome{}, err
		}
		p, err := t.Find(ctx, a.Run)
		if err == nil && p != nil && spare != "" && !t.Continues(ctx, p) { // another run has taken its id
			if spare, err = "", a.reset(ctx, ""); err != nil {
				return outcome{}, err
			}
		}
		if err != nil {
			return refusal(err)
		} else if out, over := a.needless(p); over {
			a.saved = spare
			return out, nil
		}
		var v *travel.Verified
		if p.Cargo != "" {
			if v, err = t.Verify(ctx, p, nil); err != nil {
				return refusal(err)
			}
		}
		if p, err = a.take(ctx, p); err != nil {
			return outcome{}, err
		} else if v != nil {
			v.Parcel = p
		}
		a.logf("begun in %s", a.app.Dir)
		return a.save(ctx, a.work(ctx, p, v))
	})
}

func (a *attempt) reset(ctx context.Context, spare string) error {
	err := a.remote.Reflect(ctx, spare)
	if a.spoilt = false; err != nil {
		_, unreachable := a.remote.IDs(ctx)
		a.spoilt = unreachable == nil || !a.remote.IsMirror()
	}
	return err
}

// refusal makes an outcome of an error that another try would meet too.
func refusal(err error) (outcome, error) {
	if machine.CodeOf(err) == machine.Fault {
		return outcome{}, err
	}
	return outcome{Stop: refused, Problem: view.Clip(err.Error(), 1000)}, nil
}

// needless gives the outcome of a leg that has nothing to do.
func (a *attempt) needless(p *travel.Parcel) (out outcome, over bool) {
	if p == nil || p.Fleet.Name != a.fleet {
		return outcome{Stop: gone}, true
	}
	last := p.Fleet
	again := last.Leg == a.Number
	if a.Decision != nil && !again && (p.Head != a.Decision.Head || p.Decision != nil || p.Holder != "") {
		out.Verdict = failure(machine.Stale, "`machine-fleet status "+a.Run+"` shows it as it is now", "run %s has moved since the decision was signed", a.Run)
		a.Decision, a.verdict = nil, out.Verdict
	}
	switch out.Leg = last.Leg; {
	case p.Phase == machine.Final:
		out.Stop = drive.Final
	case p.Holder != "" && !last.Working:
		out.Stop = taken
	case again && last.Stop != "": // only the reply was lost
		out.Stop = last.Stop
	case last.Leg > a.Number || again && last.Attempt >= a.label.Attempt: // a late attempt must not take from a newer one
		out.Stop = onward
	case p.NeedsPerson && p.Holder == "" && p.Decision == nil && a.Decision == nil && !a.Cancel:
		out.Stop = drive.Gate
	}
	return out, out.Stop != ""
}

// take is the fence: from here on, no earlier attempt can save. A decision goes into the ref, and so outlives this attempt.
func (a *attempt) take(ctx context.Context, p *travel.Parcel) (*travel.Parcel, error) {
	a.label.Name, a.label.Hosts = p.Fleet.Name, p.Fleet.Hosts
	if p.Fleet.Stop == "" || p.Fleet.Stop == onward {
		a.label.Turns = p.Fleet.Turns
	}
	l := p.Label
	l.Holder, l.Fleet = a.name, a.label
	if l.Fleet.Working = true; a.Cancel {
		l.Decision = nil
	} else if a.Decision != nil && a.Decision.Head == p.Head {
		l.Decision = &a.Decision.Input
	}
	return a.remote.Take(ctx, p, l)
}

// save pushes what the work has left, which ended with err. A leg whose push fails is thrown away.
func (a *attempt) save(told context.Context, err error) (outcome, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(told))
	defer cancel()
	defer context.AfterFunc(told, func() { time.AfterFunc(lastSave, cancel) })()
	stopped := told.Err()
	if stopped != nil { // what the agent had done is kept for the next attempt
		a.stop("", "")
		err = nil
	}
	if err == nil && a.unpacked {
		if err = a.remote.Save(ctx, a.Run, a.label); err == nil {
			a.saved = a.Run
			return outcome{Leg: a.Number, Stop: a.label.Stop, Verdict: a.verdict}, stopped
		}
	}
	out, released := a.giveBack(ctx, err)
	return out, cmp.Or(released, stopped)
}

// giveBack releases the run as it was last pushed, after an attempt that has nothing to save, or has failed with err.
func (a *attempt) giveBack(ctx context.Context, err error) (outcome, error) {
	out := outcome{Leg: a.Number}
	neverStarts := err == nil && a.label.Stop != ""
	why, isTied := errors.AsType[travel.Tied](err)
	switch {
	case neverStarts:
		out.Stop = drive.Final
	case isTied:
		a.stop(tied, why.Error())
		out.Stop, err = tied, nil
	case errors.Is(err, travel.ErrContended):
		a.stop("", "")
		out.Stop, err = contended, nil
	case machine.CodeOf(err) == machine.Stale: // it is not ours to give
		return out, err
	default:
		a.stop("", "")
	}
	released := a.remote.Release(ctx, a.Run, func(l *travel.Label) {
		if l.Fleet = a.label; neverStarts {
			l.Phase, l.Start, l.Cargo, l.Seq = machine.Final, nil, "", 0
		}
	})
	return out, cmp.Or(err, released)
}
