package core

import (
	"encoding/json"
	"slices"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

func (t *stepper) start() (err error) {
	if t.in.Origin == nil {
		return Errorf(Invalid, "", "a start needs the run's id and folder")
	}
	t.s.Origin, t.s.Owner, t.s.Started = *t.in.Origin, t.in.Caller, t.in.Time
	t.s.Lifecycle = t.spec.Name
	t.pin()
	t.enter(t.spec.Entry(t.spec.Initial))
	t.s.Input, t.s.Vars, err = t.spec.Begin(t.facts().Run, t.in.Data)
	return err
}

func (t *stepper) pin() {
	t.s.Spec, t.s.Source = t.spec.Hash(), t.in.Source
	t.s.Signed, t.entry.Spec = len(t.spec.Approvers) > 0, t.s.Spec
}

func (t *stepper) event() error {
	event := t.in.Event
	b := t.handler(event)
	if decision := event == string(Approve) || event == string(Reject); decision && (b == nil || t.s.Node.Gate) {
		return Errorf(Refused, "", "%s is a person's decision at a gate, not an event", event)
	}
	if b != nil {
		return t.handle(Executing, b)
	}
	var known []string
	for _, b := range t.spec.Blocks() {
		known = append(known, b.Event)
	}
	if !slices.Contains(known, event) {
		return Errorf(Invalid, spec.Suggest(event, known), "lifecycle %s has no event %q", t.spec.Name, event)
	}
	if t.s.Phase == Running { // whoever ran its effect is gone
		t.s.Phase = Interrupted
	}
	return Errorf(Refused, "", "run %s does not accept %s: it %s", t.s.Run, event, t.s.Situation())
}

// handle begins b, the handler of an event or of a rejection.
func (t *stepper) handle(task Task, b *spec.Block) error {
	w := &Work{Task: task, Event: b.Event, Under: t.s.Work}
	path := slices.Concat(b.Path, []string{"data"})
	payload, err := t.accept(path, b.Args, b.Event)
	if payload != nil {
		w.Locals = []spec.Local{{Path: path, Value: payload}}
	}
	if t.begin(w); b.Tentative {
		t.s.Fallback = &Fallback{t.s.Node, t.s.Vars, t.s.Bound}
	}
	return err
}

// begin starts the work of a new command.
func (t *stepper) begin(w *Work) {
	t.s.Work, t.s.Phase, t.s.Refusal, t.s.Fallback = w, Running, "", nil
}

// accept types the input's payload by the schema at path, if there is one.
func (t *stepper) accept(path []string, args *spec.Args, what string) (json.RawMessage, error) {
	if args != nil {
		return t.spec.Accept(path, t.s.facts(t.in.Caller), t.in.Data)
	}
	given, err := data.Parse(t.in.Data)
	if err != nil {
		return nil, Errorf(Invalid, "", "the data is %v", err)
	}
	if len(given) > 0 {
		return nil, Errorf(Invalid, "", "unknown key %q: %s takes no data", given[0].Key, what)
	}
	return nil, nil
}

func (t *stepper) resume() error {
	w := t.s.Work
	switch {
	case w == nil:
		return Errorf(Refused, "", "run %s has nothing to resume: it %s", t.s.Run, t.s.Situation())
	case t.s.NeedsConsent():
		return Errorf(Refused, "", "effect %s may already have run, so a person must say whether to repeat it", w.Intent.Name)
	}
	t.retry()
	return nil
}

func (t *stepper) retry() {
	t.s.Phase, t.s.Work.Error, t.s.Refusal, t.entry.Effect = Running, "", "", t.s.Work.Intent
}

func (t *stepper) wake() error {
	if t.s.Phase != Awaiting {
		return Errorf(Refused, "", "run %s awaits nothing: it %s", t.s.Run, t.s.Situation())
	}
	if await := t.s.View.Await; await != nil && await.Pause { // only a new command ends such a wait
		t.s.Refusal = ""
	}
	t.s.Phase, t.s.Work = Running, &Work{Task: Executing, Locals: []spec.Local{{Path: t.s.path("await", "out"), Value: t.in.Data}}}
	return nil
}

func (t *stepper) result() error {
	w := t.s.Work
	t.s.Phase = Running
	if t.in.Error != "" {
		return t.failed(t.in.Error)
	}
	name := w.Intent.Name
	w.Intent = nil
	switch w.Task {
	case Arriving:
		t.s.Bound = t.in.Data
	case Approving:
		return t.compareBinds()
	default:
		out := spec.Local{Path: slices.Concat(t.block().Path, []string{"do", name, "out"}), Value: t.in.Data}
		w.Locals, w.Index = append(slices.Clip(w.Locals), out), w.Index+1
		if t.block().Then[name] != nil {
			w.Ended = name
		}
	}
	return nil
}

// failed follows the block's route for an effect's error, if it has one.
func (t *stepper) failed(reason string) error {
	w := t.s.Work
	err := Errorf(Fault, "", "%s: %s", w.Intent.Effect, reason)
	if w.Task == Arriving || w.Task == Approving || t.block().Fail == "" {
		return err
	}
	if err := t.move(t.block().FailID()); err != nil {
		return err
	}
	t.s.Routed = reason
	t.entry.Says = append(t.entry.Says, err.Message)
	return nil
}
