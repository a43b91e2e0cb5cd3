// Package core decides. It touches no clock, file or process, so live runs, replay and other hosts share it.
package core

import (
	"cmp"
	"slices"
	"time"

	"github.com/machine/machine/spec"
)

// maxMoves bounds the moves that one input can cause.
const maxMoves = 1000

// A stepper works on copies of a snapshot and its work.
type stepper struct {
	spec  *spec.Spec
	s     Snapshot
	in    Input
	entry Entry
}

// Step reports where in leads from s, and which effect that asks for. It runs none and leaves s unchanged.
func Step(sp *spec.Spec, s Snapshot, in Input) (Snapshot, Entry, error) {
	return step(sp, s, in, Revision)
}

// Replay is [Step] for the input of a recorded entry, by the rules of the release that wrote it.
// It first walks the entry's moves through the spec's table.
func Replay(sp *spec.Spec, s Snapshot, recorded Entry) (Snapshot, Entry, error) {
	if recorded.Revision > Revision || recorded.Revision < s.Revision {
		return s, Entry{}, Errorf(Invalid, "upgrade machine", "it was decided by revision %d of the rules, and this program has %d to %d for this run", recorded.Revision, s.Revision, Revision)
	}
	at := s.Node
	if s.Seq == 0 {
		at = sp.Entry(sp.Initial)
	}
	if err := sp.Table().Walk(at, Edges(recorded.Moves)); err != nil {
		return s, Entry{}, Errorf(Refused, "", "its moves leave the graph: %v", err)
	}
	return step(sp, s, recorded.Input, recorded.Revision)
}

func step(sp *spec.Spec, s Snapshot, in Input, revision int) (Snapshot, Entry, error) {
	defer spec.Evaluating()()
	in.Time = in.Time.UTC().Truncate(time.Second)
	t := &stepper{spec: sp, s: s, in: in, entry: Entry{Seq: s.Seq + 1, Prev: s.Head, Input: in, Revision: revision}}
	if err := t.admit(); err != nil {
		return s, t.entry, err
	}
	t.s.Seq, t.s.Updated = t.entry.Seq, in.Time
	if s.Work != nil {
		t.s.Work = new(*s.Work)
	}
	if in.Site != nil && s.Site == (Site{}) {
		t.s.Site = *in.Site
	}
	if in.Kind == Start || in.Kind == Migrate {
		t.s.Revision = revision
	}
	if t.s.Revision == 0 {
		t.spec = sp.Lenient()
	}
	if err := t.decide(); err != nil {
		if in.Kind != Result {
			return s, t.entry, err
		}
		t.halt(err) // the effect has happened, so its result is kept whatever follows
	}
	t.s.Owner = cmp.Or(in.Caller, t.s.Owner)
	t.s.Offers = t.offers()
	t.entry.State, t.entry.Phase = t.s.Node.State, t.s.Phase
	encoded, err := t.entry.Encode()
	if err != nil {
		return s, t.entry, Errorf(Invalid, "", "the data is not JSON: %v", err)
	}
	t.s.Head = HashEntry(encoded)
	return t.s, t.entry, nil
}

// admit turns down what no host should give: an input out of its turn, or with another spec.
func (t *stepper) admit() error {
	s, in := t.s, t.in
	switch started := s.Seq > 0; {
	case started == (in.Kind == Start):
		return Errorf(Invalid, "", "a run starts once, before anything else")
	case started && in.Kind != Migrate && t.spec.Hash() != s.Spec:
		return Errorf(Invalid, "", "run %s has pinned the spec %.12s, but was given %.12s", s.Run, s.Spec, t.spec.Hash())
	case started && t.spec.State(s.Node.State) == nil:
		return Errorf(Refused, keepHint, "the spec has no state %q, where run %s is", s.Node.State, s.Run)
	case in.Kind != Result:
	case s.Work == nil || s.Work.Intent == nil:
		return Errorf(Invalid, "", "run %s has asked for no effect", s.Run)
	case in.Intent != "" && in.Intent != s.Work.Intent.Key:
		return Errorf(Invalid, "", "run %s waits for the result of %s, not of %s", s.Run, s.Work.Intent.Key, in.Intent)
	case in.Intent != "" && s.Work.Error != "":
		return Errorf(Invalid, "", "run %s has had the result of %s, and has not asked for it again", s.Run, in.Intent)
	}
	return s.checkSigned(in)
}

func (t *stepper) decide() error {
	var err error
	switch t.in.Kind {
	case Start:
		err = t.start()
	case Event:
		err = t.event()
	case Approve, Reject:
		err = t.decision()
	case Resume:
		err = t.resume()
	case Result:
		err = t.result()
	case Wake:
		err = t.wake()
	case Constrain:
		if t.s.Phase == Running {
			t.s.Phase = Interrupted
		}
	case Relocate:
		err = t.relocate()
	case Migrate:
		err = t.migrate()
	default:
		err = Errorf(Invalid, "", "unknown kind of input %q", t.in.Kind)
	}
	for err == nil && t.s.Phase == Running && t.entry.Effect == nil {
		if len(t.entry.Moves) >= maxMoves {
			return Errorf(Fault, "", "state %s is in a loop: %d moves were made with no pause", t.s.Node.State, maxMoves)
		}
		err = t.advance()
	}
	return err
}

// advance takes the work in hand to its next effect, move or pause.
func (t *stepper) advance() error {
	if t.s.Work.Task == Arriving {
		return t.arrive()
	}
	b, w := t.block(), t.s.Work
	if w.Ended != "" {
		return t.choose(b, w.Ended)
	}
	i, with, err := t.spec.NextEffect(b, w.Index, t.facts())
	if err != nil {
		return err
	}
	if w.Index = i; i < len(b.Do) {
		t.intend(b.Do[i], with)
		return nil
	}
	return t.choose(b, "")
}

func (t *stepper) state() *spec.State { return t.spec.State(t.s.Node.State) }

func (t *stepper) facts() spec.Facts {
	f := t.s.facts(t.in.Caller)
	if t.s.Work != nil {
		f.Locals = append(f.Locals, t.s.Work.Locals...)
	}
	return f
}

// block is the handler or body that the work in hand belongs to.
func (t *stepper) block() *spec.Block {
	switch w := t.s.Work; {
	case w.Task == Rejecting:
		return t.state().Gate.Reject
	case w.Event != "":
		return t.spec.Table().Handler(t.s.Node, w.Event)
	}
	return t.state().Body
}

// handler gives the block that an event would run now, or nil. Half-way through
// its work, a run takes only the lifecycle-wide events.
func (t *stepper) handler(event string) *spec.Block {
	wide := slices.ContainsFunc(t.spec.On, func(b *spec.Block) bool { return b.Event == event })
	if slices.Contains(t.s.View.Withheld, event) || t.s.Work != nil && !wide {
		return nil
	}
	return t.spec.Table().Handler(t.s.Node, event)
}

func (t *stepper) offers() []Offer {
	var offers []Offer
	add := func(event, doc string, args *spec.Args) {
		offers = append(offers, Offer{event, doc, *cmp.Or(args, &spec.Args{})})
	}
	if gate := t.state().Gate; t.s.Phase == AtGate {
		add(string(Approve), "", gate.Args)
		add(string(Reject), gate.Reject.Doc, gate.Reject.Args)
	}
	for _, b := range t.spec.Handlers(t.s.Node) {
		// At a gate these two names are the person's.
		if t.handler(b.Event) != nil && (!t.s.Node.Gate || b.Event != string(Approve) && b.Event != string(Reject)) {
			add(b.Event, b.Doc, cmp.Or(t.s.View.Args[b.Event], b.Args))
		}
	}
	return offers
}
