package core

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

func (t *stepper) decision() error {
	approve := t.in.Kind == Approve
	if t.s.NeedsConsent() {
		return t.consent(approve)
	}
	if t.s.Phase != AtGate {
		return Errorf(Refused, "", "run %s is not at a gate: it %s", t.s.Run, t.s.Situation())
	}
	gate := t.state().Gate
	if !approve {
		return t.handle(Rejecting, gate.Reject)
	}
	payload, err := t.accept(t.s.path("gate", "data"), gate.Args, string(Approve))
	if err != nil {
		return err
	}
	t.begin(&Work{Task: Approving, Data: payload})
	if gate.Bind != nil {
		return t.bind()
	}
	return t.pass()
}

// consent repeats an effect that may already have run, or takes it as failed.
func (t *stepper) consent(repeat bool) error {
	if _, err := t.accept(nil, nil, string(t.in.Kind)); err != nil {
		return err
	}
	if repeat {
		t.retry()
	} else if err := t.failed("a person chose not to repeat it"); err != nil {
		t.halt(err)
	}
	return nil
}

func (t *stepper) bind() error {
	with, err := t.spec.BindArguments(t.state(), t.facts())
	if err == nil {
		t.intend(spec.Effect{Name: "bind", Effect: t.state().Gate.Bind.Effect}, with)
	}
	return err
}

// compareBinds lets an approval through if the input's result is that of the arrival.
func (t *stepper) compareBinds() error {
	before, err := data.Parse(t.s.Bound)
	if err != nil {
		return err
	}
	now, err := data.Parse(t.in.Data)
	if err != nil {
		return err
	}
	bind := t.state().Gate.Bind
	equal := data.Equal
	if t.entry.Revision == 0 {
		equal = func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	}
	var changed []string
	for _, field := range bind.Fields {
		if !equal(before.Get(field), now.Get(field)) {
			changed = append(changed, field)
		}
	}
	if changed != nil {
		cause := bind.Effect + " differs in " + strings.Join(changed, ", ")
		if problem := data.Text(now.Get("problem")); problem != "" {
			cause += ": " + problem
		}
		return Errorf(Stale, "undo the change and approve again, or send the run back, as `machine reject "+t.s.Run+"` does",
			"the approval is stale: something has changed since the run reached the gate of %s (%s)", t.s.Node.State, cause)
	}
	return t.pass()
}

func (t *stepper) pass() error {
	bound, approved := t.s.Bound, t.s.Work.Data
	err := t.move(spec.ApproveID(t.s.Node.State))
	t.s.Bound, t.s.Approved = bound, approved
	if t.state().Body != nil && t.entry.Revision > 0 {
		t.s.Approval = &Approval{t.s.Node.State, bound}
	}
	return err
}

// lapsed gives the approval, if any, that no longer covers the run, now that an event has changed vars from before.
// Work that it let in must not go on with other data. A run that merely awaits keeps it while the question is the same.
func (t *stepper) lapsed(before json.RawMessage) *Approval {
	approval := t.s.Approval
	if approval == nil && !t.s.Node.Gate && t.state().Gate != nil && t.state().Body != nil {
		approval = &Approval{t.s.Node.State, t.s.Bound} // the first release kept no note of it
	}
	if approval == nil || t.entry.Revision == 0 || data.Equal(before, t.s.Vars) {
		return nil
	}
	if t.s.Work.Under == nil && t.question(approval, before) == t.question(approval, t.s.Vars) {
		return nil
	}
	return approval
}

// question is what the gate of an approval would ask with the given vars, or "" if it cannot.
func (t *stepper) question(a *Approval, vars json.RawMessage) string {
	s := t.s
	s.Node, s.Bound, s.Approved, s.Vars = spec.Node{State: a.State, Gate: true}, a.Bound, nil, vars
	view, _ := t.spec.View(s.Node, s.facts(t.in.Caller))
	return view.Ask
}
