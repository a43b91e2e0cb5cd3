package machine

import (
	"bytes"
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
		return errorf(Refused, "", "run %s is not at a gate: it %s", t.s.Run, t.s.situation())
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
		t.hold(err)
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
	var changed []string
	for _, field := range bind.Fields {
		if !bytes.Equal(before.Get(field), now.Get(field)) {
			changed = append(changed, field)
		}
	}
	if changed != nil {
		return errorf(Stale, "undo the change and approve again, or send the run back, as `machine reject "+t.s.Run+"` does",
			"the approval is stale: something has changed since the run reached the gate of %s (%s differs in %s)", t.s.Node.State, bind.Effect, strings.Join(changed, ", "))
	}
	return t.pass()
}

func (t *stepper) pass() error {
	bound, approved := t.s.Bound, t.s.Work.Data
	err := t.move(spec.ApproveID(t.s.Node.State))
	t.s.Bound, t.s.Approved = bound, approved
	return err
}
