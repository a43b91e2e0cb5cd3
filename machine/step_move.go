package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/looplab/fsm"

	"github.com/machine/machine/spec"
)

func (t *stepper) intend(e spec.Effect, with json.RawMessage) {
	t.entry.Effect = &Intent{e.Name, e.Effect, with, keyOf(t.s.Run, t.s.Seq), t.in.Time, e.Once}
	t.s.Work.Intent = t.entry.Effect
}

// keyOf names the intent that an entry first asked for.
func keyOf(run string, seq int) string { return fmt.Sprintf("%s-%d", run, seq) }

// choose takes the branch of b that its conditions select.
func (t *stepper) choose(b *spec.Block) error {
	c, err := t.spec.Choose(b, t.facts())
	switch {
	case err != nil:
		return err
	case c.Index < 0:
		return errorf(Refused, "", "state %s does not accept %s now: none of its conditions holds", t.s.Node.State, b.Event)
	case c.Deny != "":
		t.entry.Stop = b.BranchID(c.Index)
		return &Error{Code: Refused, Message: c.Deny}
	case c.Invalid != "":
		t.entry.Stop = b.BranchID(c.Index)
		return &Error{Code: Invalid, Message: c.Invalid}
	}
	t.s.Vars = c.Vars
	if c.Say != "" {
		t.entry.Says = append(t.entry.Says, c.Say)
	}
	if c.Refuse != "" {
		t.record(&Error{Code: Refused, Message: c.Refuse})
	}
	return t.move(b.BranchID(c.Index))
}

// move fires an edge in an FSM that holds the edges out of the current node,
// so that no decision can lead anywhere but along the proved graph.
func (t *stepper) move(branch string) error {
	from, edges := t.s.Node, t.spec.Edges(t.s.Node)
	events, nodes := make(fsm.Events, len(edges)), map[string]spec.Node{}
	for i, e := range edges {
		events[i] = fsm.EventDesc{Name: e.ID, Src: []string{from.String()}, Dst: e.To.String()}
		nodes[e.To.String()] = e.To
	}
	f := fsm.NewFSM(from.String(), events, nil)
	err := f.Event(context.Background(), branch)
	if _, toItself := errors.AsType[fsm.NoTransitionError](err); err != nil && !toItself {
		return fmt.Errorf("leave %s: %w", from, err)
	}
	to := nodes[f.Current()]
	stays := slices.ContainsFunc(edges, func(e spec.Edge) bool { return e.ID == branch && e.Stays })
	t.entry.Moves = append(t.entry.Moves, Move{branch, from, to, stays})
	if stays {
		return t.stay()
	}
	if w := t.s.Work; w.Event != "" || w.Task == Approving {
		t.s.Routed = ""
	}
	t.enter(to)
	return nil
}

func (t *stepper) enter(n spec.Node) {
	t.s.Node, t.s.Phase, t.s.Work = n, Running, &Work{Task: Arriving}
	t.s.Bound, t.s.Approved, t.s.View = nil, nil, spec.View{Summary: t.s.View.Summary, Show: t.s.View.Show, Hooks: t.s.View.Hooks}
}

// stay ends a handler that leads nowhere.
func (t *stepper) stay() error {
	if under := t.s.Work.Under; under != nil {
		t.s.Work, t.s.Phase = under, Interrupted
		return nil
	}
	t.s.Work = &Work{Task: Arriving}
	return nil
}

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
	if t.s.View, t.s.Work, t.s.Settled = view, nil, true; view.Scope != nil {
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

// hold stops the run after an error that cannot be undone by storing nothing.
// A command goes back to where it was given; a state keeps its work for a bare step.
func (t *stepper) hold(err error) {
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
	t.entry.Outcome = t.entry.Outcome.and(e)
	if e.Code != Fault {
		t.s.Refusal = e.Message
	}
}

// and joins two outcomes of one command. The later one sets the code.
func (e *Error) and(later *Error) *Error {
	switch {
	case e == nil:
		return later
	case later == nil || later.Message == e.Message:
		return e
	}
	return &Error{later.Code, e.Message + "\n" + later.Message, later.Hint}
}
