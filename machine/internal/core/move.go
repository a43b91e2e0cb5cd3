package core

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/graph"
)

func (t *stepper) intend(e spec.Effect, with json.RawMessage) {
	t.entry.Effect = &Intent{e.Name, e.Effect, with, KeyOf(t.s.Run, t.s.Seq), t.in.Time, e.Once}
	t.s.Work.Intent = t.entry.Effect
}

// choose takes the branch that the conditions select from the then of an effect or, with none, from b's next.
func (t *stepper) choose(b *spec.Block, effect string) error {
	c, err := t.spec.ChooseAfter(b, effect, t.facts())
	switch {
	case err != nil:
		return err
	case c.Index < 0 && effect != "":
		t.s.Work.Ended = ""
		return nil
	case c.Index < 0:
		return Errorf(Refused, "", "state %s does not accept %s now: none of its conditions holds", t.s.Node.State, b.Event)
	case c.Deny+c.Invalid != "" && t.s.Fallback != nil && b.Event == "" && t.in.Kind != Event:
		t.entry.Stop = b.ID(effect, c.Index)
		t.record(&Error{Code: Refused, Message: c.Deny + c.Invalid})
		return t.undo()
	case c.Deny != "":
		t.entry.Stop = b.ID(effect, c.Index)
		return &Error{Code: Refused, Message: c.Deny}
	case c.Invalid != "":
		t.entry.Stop = b.ID(effect, c.Index)
		return &Error{Code: Invalid, Message: c.Invalid}
	}
	before := t.s.Vars
	t.s.Vars = c.Vars
	if c.Say != "" {
		t.entry.Says = append(t.entry.Says, c.Say)
	}
	if c.Refuse != "" {
		t.record(&Error{Code: Refused, Message: c.Refuse})
	}
	switch err := t.move(b.ID(effect, c.Index)); {
	case err != nil:
		return err
	case c.Refuse != "" && t.s.Fallback != nil:
		return t.undo()
	case t.entry.Moves[len(t.entry.Moves)-1].Stays:
		return t.stay(before)
	}
	return nil
}

// move goes where the spec's table says that a branch leads, so never anywhere but along the proved graph.
func (t *stepper) move(branch string) error {
	e, err := t.spec.Table().Follow(t.s.Node, branch)
	if err != nil {
		return err
	}
	if t.entry.Moves = append(t.entry.Moves, Move{branch, e.From, e.To, e.Stays}); e.Stays {
		return nil
	}
	if w := t.s.Work; w.Event != "" || w.Task == Approving {
		t.s.Routed, t.s.Approval = "", nil
	}
	t.enter(e.To)
	return nil
}

func (t *stepper) enter(n spec.Node) {
	t.s.Node, t.s.Phase, t.s.Work = n, Running, &Work{Task: Arriving}
	t.s.Bound, t.s.Approved, t.s.View = nil, nil, spec.View{Summary: t.s.View.Summary, Show: t.s.View.Show, Terse: t.s.View.Terse, Hooks: t.s.View.Hooks}
	if n.Gate || t.state().Body == nil {
		t.s.Approval = nil
	}
}

// stay ends a handler that leads nowhere, and that found vars as before.
func (t *stepper) stay(before json.RawMessage) error {
	if approval := t.lapsed(before); approval != nil && !graph.MayLapse(&t.spec.Graph, t.s.Node, approval.State) {
		t.s.Vars = before
		return Errorf(Refused, "`machine step "+t.s.Run+"` goes on; send it when the run next waits",
			"%s would change what was approved at the gate of %s, and a rule keeps the run from going back there", t.s.Work.Event, approval.State)
	} else if approval != nil {
		t.entry.Says = append(t.entry.Says, fmt.Sprintf("%s has changed what was approved at the gate of %s, so it needs a new approval", t.s.Work.Event, approval.State))
		return t.move(graph.LapseID(approval.State))
	}
	if under := t.s.Work.Under; under != nil && !(under.approves() && t.entry.Revision > 0 && !data.Equal(before, t.s.Vars)) {
		t.s.Work, t.s.Phase = under, Interrupted
	} else { // an approval that was still being checked goes with the vars that it was for
		t.s.Work = &Work{Task: Arriving}
	}
	return nil
}

func (w *Work) approves() bool { return w != nil && (w.Task == Approving || w.Under.approves()) }

// arrive does what a node asks for on entry: its bind, its body or a pause.
func (t *stepper) arrive() error {
	state := t.state()
	switch {
	case t.s.Node.Gate && state.Gate.Bind != nil && t.s.Bound == nil:
		return t.bind()
	case !t.s.Node.Gate && state.Kind == spec.Automatic:
		t.s.Work = &Work{Task: Executing}
		return nil
	}
	t.s.Phase = t.pausedPhase()
	view, err := t.spec.View(t.s.Node, t.facts())
	if err != nil {
		return err
	}
	if t.s.View, t.s.Work, t.s.Fallback, t.s.Settled = view, nil, nil, true; view.Scope != nil {
		t.s.Checkout = view.Scope.Dir
	}
	return nil
}

func (t *stepper) pausedPhase() Phase {
	switch kind := t.state().Kind; {
	case t.s.Node.Gate:
		return AtGate
	case kind == spec.Awaiting:
		return Awaiting
	case kind == spec.Final:
		return Final
	}
	return Waiting
}

// halt stops the run after an error that cannot be undone by storing nothing.
// A command goes back to where it was given; a state keeps its work for a bare step.
func (t *stepper) halt(err error) {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		e = &Error{Code: Fault, Message: err.Error()}
	}
	t.record(e)
	w := t.s.Work
	switch {
	case w.Under != nil:
		t.s.Work, t.s.Phase = w.Under, Interrupted
	case w.Event != "" || w.Task == Approving:
		t.s.Work, t.s.Phase = nil, t.pausedPhase()
	case t.entry.Stop != "" && t.state().Kind == spec.Awaiting:
		t.s.Work, t.s.Phase = nil, Awaiting
	case t.entry.Stop != "":
		t.s.Work, t.s.Phase = &Work{Task: Executing, Error: e.Message}, Interrupted
	default:
		w.Error, t.s.Phase = e.Message, Interrupted
	}
}

// record notes a refusal or a fault in the entry.
func (t *stepper) record(e *Error) {
	t.entry.Outcome = Join(t.entry.Outcome, e)
	if e.Code != Fault {
		t.s.Refusal = e.Message
	}
}
