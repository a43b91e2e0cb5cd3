package machine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/machine/machine/machine/internal/coord"
	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// maxEffects bounds the effects of one command.
const maxEffects = 2000

// An advance is one command's work on one run, which it has locked.
type advance struct {
	*Runtime
	Report
	lifecycle *spec.Spec
	lock      *os.File
	receipt   *store.Receipt // stored with the first entry
	last      Entry          // that the command has stored
	outcome   *Error
	site      *Site    // for a run that has journalled none
	arrived   bool     // the last entry brought the run to a gate
	leave     []func() // each gives up a place in a queue
}

func (r *Runtime) newAdvance(s Snapshot, sp *spec.Spec) *advance {
	a := &advance{Runtime: r, Report: Report{Snapshot: s}, lifecycle: sp}
	if s.Seq > 0 && s.Site == (Site{}) {
		a.site, a.Stranded = r.siteOf(s)
	}
	return a
}

// stamp adds what only the runtime may say.
func (a *advance) stamp(in Input) Input {
	in.Time, in.Caller, in.Site = a.opts.Now().UTC().Truncate(time.Second), a.opts.Caller, nil
	if a.Site == (Site{}) {
		in.Site = a.site
	}
	return in
}

// apply decides on an input and stores the decision.
func (a *advance) apply(in Input) error {
	next, entry, err := a.decide(in)
	if err == nil && entry.Effect != nil && a.last.Seq == 0 && in.Kind != Relocate {
		err = a.checkReach(next, entry.Effect) // while nothing has changed
	}
	if err != nil {
		return err
	}
	return a.commit(next, entry, nil)
}

func (a *advance) decide(in Input) (Snapshot, Entry, error) {
	if in.Signature == nil { // which covers the stamp
		in = a.stamp(in)
	}
	next, entry, err := Step(a.lifecycle, a.Snapshot, in)
	a.trace(a.lifecycle, entry)
	return next, entry, err
}

func (r *Runtime) trace(sp *spec.Spec, entry Entry) {
	if r.opts.Trace == nil {
		return
	}
	for _, m := range entry.Moves {
		r.opts.Trace(sp.Name, m.Branch)
	}
	if entry.Stop != "" {
		r.opts.Trace(sp.Name, entry.Stop)
	}
}

// proceed runs effects and ends waits until the run pauses.
func (a *advance) proceed(ctx context.Context) error {
	for range maxEffects {
		var in Input
		var ran *Intent
		switch {
		case a.Phase == Running:
			ran = a.last.Effect
			if err := a.checkpoint(ctx, ran); err != nil {
				return fmt.Errorf("effect %s has not run: %w", ran.Name, err)
			}
			crashPoint("before effect", ran.Key)
			in = a.perform(ctx, ran)
			crashPoint("after effect", ran.Key)
			if ctx.Err() != nil && in.Error != "" {
				return fmt.Errorf("interrupted during effect %s", ran.Name)
			}
		case a.Phase == Awaiting && a.last.Stop == "":
			out, waitingFor, err := a.coordinator().Await(a.Snapshot, true)
			if a.WaitingFor = waitingFor; err != nil || out == nil || a.View.Await.Pause && a.last.Seq > 0 {
				return err
			}
			in = Input{Kind: Wake, Data: out}
		default:
			return nil
		}
		if err := a.apply(in); err != nil {
			return err
		}
		if a.Run == "" {
			return nil
		}
		a.checkpoint(ctx, ran) // if that fails, the intent still keeps the effect from being repeated unasked
	}
	return core.Errorf(Fault, "", "state %s seems to be in a loop: %d effects have run with no pause; `machine step %s` runs as many again", a.Node.State, maxEffects, a.Run)
}

// checkpoint lets the host keep what is known of an effect that must not be repeated, in case this store is lost.
func (a *advance) checkpoint(ctx context.Context, intent *Intent) error {
	if intent == nil || !intent.Once || a.opts.Checkpoint == nil || a.Phase == Final {
		return nil
	}
	return a.opts.Checkpoint(ctx, a.Runtime, a.Run)
}

// perform runs an effect, and gives its result.
func (a *advance) perform(ctx context.Context, intent *Intent) Input {
	var out json.RawMessage
	err := cmp.Or(ctx.Err(), a.checkReach(a.Snapshot, intent))
	if h := a.opts.Handlers[intent.Effect]; h == nil {
		err = errors.New("this program has no such effect")
	} else if err == nil {
		req := a.request()
		req.With, req.Key, req.Now, req.Retry = intent.With, intent.Key, intent.Time, intent.Key != core.KeyOf(a.Run, a.Seq)
		out, err = h.Run(ctx, req)
	}
	if err == nil && len(out) > 0 && !json.Valid(out) {
		err = errors.New("its handler gave a result that is not JSON")
	}
	if err == nil {
		return Input{Kind: Result, Intent: intent.Key, Data: out}
	}
	reason := err.Error()
	if _, gone := os.Stat(a.Dir); gone != nil {
		reason += fmt.Sprintf("; the run was started in %s, which is gone: move it back, or put a symbolic link there", a.Dir)
	}
	return Input{Kind: Result, Intent: intent.Key, Error: strings.ToValidUTF8(reason, "\ufffd")}
}

// request holds what is the same for all effects of the run.
func (a *advance) request() Request {
	return Request{Run: a.Run, Dir: a.Dir, StateDir: a.Place.State, RunDir: a.RunDir(a.Run), Lock: a.lock,
		Progress: a.opts.Progress, CallerVariables: a.opts.CallerVariables, advance: a, asker: coord.Asker{Home: a.Site.Home, Renamed: a.Renamed}}
}

// arrives reports whether an entry that follows s puts a new question to a person.
func arrives(s Snapshot, e Entry) bool {
	if e.Phase != AtGate {
		return false
	}
	if e.Seq == 1 {
		return true
	}
	if moves := core.Edges(e.Moves); len(moves) > 0 {
		last := moves[len(moves)-1]
		return !last.Stays && !last.Undoes()
	}
	return e.Input.Kind == Result && s.Work.Task == Arriving
}

// release unlocks the run, and then tells of its arrival at a gate.
func (a *advance) release(ctx context.Context) {
	for _, leave := range a.leave {
		leave()
	}
	a.lock.Close()
	if a.arrived && a.opts.Notify != nil && a.lifecycle.Notify != "" {
		a.opts.Notify(ctx, a.lifecycle.Notify, a.Snapshot)
	}
}

// finish joins the refusals that were journalled with the error that ended the command.
func (a *advance) finish(err error) (Report, error) {
	if a.Phase == Running {
		a.Phase = Interrupted
	}
	if err == nil && a.outcome != nil {
		err = a.outcome
	} else if err != nil && a.last.Seq > 0 {
		code := CodeOf(err)
		if code == Invalid { // that would promise that nothing has changed
			code = Fault
		}
		err = core.Join(a.outcome, &Error{Code: code, Message: err.Error()})
	}
	return a.Report, err
}
