package machine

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

// Step reports where in leads from s, and which effect that asks for. It runs
// none and leaves s unchanged.
//
// An error means that the input was turned down and nothing is to be stored;
// the entry then only shows which branches were tried. A refusal or fault that
// does change the run is the entry's Outcome instead.
//
// Where the spec has approvers, Step turns down a decision with no signature.
// Checking one takes a process, so a host calls [Verify] first, as [Runtime] does.
func Step(sp *spec.Spec, s Snapshot, in Input) (Snapshot, Entry, error) {
	defer spec.Evaluating()()
	in.Time = in.Time.UTC().Truncate(time.Second)
	t := &stepper{spec: sp, s: s, in: in, entry: Entry{Seq: s.Seq + 1, Prev: s.Head, Input: in}}
	t.s.Seq, t.s.Updated = t.entry.Seq, in.Time
	if s.Work != nil {
		t.s.Work = new(*s.Work)
	}
	if err := s.checkSigned(in); err != nil {
		return s, t.entry, err
	}
	if err := t.decide(); err != nil {
		if in.Kind != Result || s.Work == nil || s.Work.Intent == nil {
			return s, t.entry, err
		}
		t.hold(err) // the effect has happened, so its result is kept whatever follows
	}
	t.s.Owner = cmp.Or(in.Caller, t.s.Owner)
	t.s.Offers = t.offers()
	t.entry.State, t.entry.Phase = t.s.Node.State, t.s.Phase
	encoded, err := t.entry.Encode()
	if err != nil {
		return s, t.entry, errorf(Invalid, "", "the data is not JSON: %v", err)
	}
	t.s.Head = HashEntry(encoded)
	return t.s, t.entry, nil
}

func (t *stepper) decide() error {
	switch started := t.entry.Seq > 1; {
	case started == (t.in.Kind == Start):
		return errorf(Invalid, "", "a run starts once, before anything else")
	case started && t.spec.State(t.s.Node.State) == nil:
		return errorf(Refused, keepHint, "the spec has no state %q, where run %s is", t.s.Node.State, t.s.Run)
	}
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
	case Migrate:
		err = t.migrate()
	default:
		err = errorf(Invalid, "", "unknown kind of input %q", t.in.Kind)
	}
	for err == nil && t.s.Phase == Running && t.entry.Effect == nil {
		if len(t.entry.Moves) >= maxMoves {
			return errorf(Fault, "", "state %s is in a loop: %d moves were made with no pause", t.s.Node.State, maxMoves)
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
	i, with, err := t.spec.NextEffect(b, w.Index, t.facts())
	if err != nil {
		return err
	}
	if w.Index = i; i < len(b.Do) {
		t.intend(b.Do[i], with)
		return nil
	}
	return t.choose(b)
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
		return handlerOf(t.spec.Handlers(t.s.Node), w.Event)
	}
	return t.state().Body
}

func handlerOf(blocks []*spec.Block, event string) *spec.Block {
	if i := slices.IndexFunc(blocks, func(b *spec.Block) bool { return b.Event == event }); i >= 0 {
		return blocks[i]
	}
	return nil
}

// handlers lists the events that the run accepts now. Half-way through its
// work, those are only the lifecycle-wide ones.
func (t *stepper) handlers() []*spec.Block {
	blocks := slices.DeleteFunc(t.spec.Handlers(t.s.Node), func(b *spec.Block) bool { return slices.Contains(t.s.View.Withheld, b.Event) })
	if t.s.Work != nil {
		blocks = slices.DeleteFunc(blocks, func(b *spec.Block) bool { return handlerOf(t.spec.On, b.Event) == nil })
	}
	return blocks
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
	for _, b := range t.handlers() {
		// At a gate these two names are the person's.
		if !t.s.Node.Gate || b.Event != string(Approve) && b.Event != string(Reject) {
			add(b.Event, b.Doc, cmp.Or(t.s.View.Args[b.Event], b.Args))
		}
	}
	return offers
}
