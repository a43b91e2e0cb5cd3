package core

import "github.com/machine/machine/spec"

const keepHint = "change the spec, or let the run finish on the one it has"

// migrate pins the stepper's spec and shows the run's place by it.
// An interrupted state is entered anew. A gate keeps the result that it is
// bound to, so that a stale approval stays stale.
func (t *stepper) migrate() error {
	state := t.state()
	switch {
	case t.s.Phase == Final:
		return Errorf(Refused, "", "run %s has ended", t.s.Run)
	case t.s.Work != nil && t.s.Work.Intent != nil && t.s.Work.Error == "":
		return Errorf(Refused, "resume the run, then migrate", "run %s stopped in the middle of effect %s, which must end first", t.s.Run, t.s.Work.Intent.Name)
	case t.spec.Name != t.s.Lifecycle:
		return Errorf(Refused, "", "run %s is of lifecycle %s, not %s", t.s.Run, t.s.Lifecycle, t.spec.Name)
	case t.s.Node.Gate && state.Gate == nil:
		return Errorf(Refused, "decide first, then migrate", "run %s waits at the gate of %s, which the new spec does not have", t.s.Run, state.Name)
	}
	var err error
	if t.s.Input, t.s.Vars, err = t.spec.Adopt(t.facts()); err != nil {
		return Errorf(Refused, keepHint, "run %s does not fit the new spec: %v", t.s.Run, err)
	}
	t.pin()
	if state.Gate == nil || state.Gate.Bind == nil {
		t.s.Bound = nil
	}
	if state.Gate == nil || state.Gate.Args == nil {
		t.s.Approved = nil
	}
	t.s.View, t.s.Approval = spec.View{}, nil
	t.begin(&Work{Task: Arriving})
	return nil
}

// CheckHistory refuses to move s to sp, which must have its state, if the
// entries that led to s break one of sp's rules.
func CheckHistory(sp *spec.Spec, s Snapshot, entries []Entry) error {
	var taken []spec.Edge
	for _, e := range entries {
		taken = append(taken, Edges(e.Moves)...)
	}
	if err := sp.CheckHistory(taken, s.Node); err != nil {
		return Errorf(Refused, "send the run back to an earlier state, "+keepHint, "run %s does not fit the new spec: %v", s.Run, err)
	}
	return nil
}
