package crash

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// A recording is a real run, from where it took its present spec.
type recording struct {
	spec     *spec.Spec
	origin   machine.Snapshot
	snapshot machine.Snapshot
	inputs   []machine.Input
}

func recordings(t *testing.T, state string) (all []recording) {
	r, err := machine.Open(machine.Place{State: state}, machine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	reports, _, err := r.Runs(machine.Filter{})
	if err != nil || len(reports) == 0 {
		t.Fatalf("no runs: %v", err)
	}
	for _, report := range reports {
		rec := recording{snapshot: report.Snapshot}
		entries, err := r.Entries(report.Run)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			if e.Spec != "" {
				for _, in := range rec.inputs {
					if rec.origin, _, err = machine.Step(rec.spec, rec.origin, in); err != nil {
						t.Fatal(err)
					}
				}
				rec.inputs = nil
				if rec.spec, err = r.Pinned(e.Spec); err != nil {
					t.Fatal(err)
				}
			}
			rec.inputs = append(rec.inputs, e.Input)
		}
		all = append(all, rec)
	}
	return all
}

// stored is v after a trip through the store's encoding.
func stored[T any](t *testing.T, v T) (back T, encoded []byte) {
	encoded, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(encoded, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back, encoded
}

// replay gives the snapshot after each input, and checks that the last is want.
func replay(t *testing.T, sp *spec.Spec, from machine.Snapshot, inputs []machine.Input, want machine.Snapshot) (trail []machine.Snapshot) {
	for _, in := range inputs {
		var err error
		if from, _, err = machine.Step(sp, from, in); err != nil {
			t.Fatalf("replay of %+v: %v", in, err)
		}
		trail = append(trail, from)
	}
	_, got := stored(t, from)
	if _, want := stored(t, want); !bytes.Equal(got, want) {
		t.Fatalf("replay gives\n%s\nand the snapshot is\n%s", got, want)
	}
	return trail
}

func replayAll(t *testing.T, state string) {
	for _, rec := range recordings(t, state) {
		replay(t, rec.spec, rec.origin, rec.inputs, rec.snapshot)
	}
}

// sendRandomEvents leaves a real run at each of its pauses, with events that no person approves.
// Effects answer with what they gave in the real run, or with an error.
func sendRandomEvents(t *testing.T, state string) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, rec := range recordings(t, state) {
		trail := replay(t, rec.spec, rec.origin, rec.inputs, rec.snapshot)
		m := monkey{Rand: random, rec: rec, results: map[string][]json.RawMessage{}}
		for i, in := range rec.inputs[1:] {
			if in.Kind == machine.Result {
				m.results[site(trail[i])] = append(m.results[site(trail[i])], in.Data)
			}
		}
		accepted := 0
		for _, from := range trail {
			if from.Phase == machine.Running {
				continue
			}
			s, inputs := from, []machine.Input(nil)
			for range 25 {
				in, _ := stored(t, m.input(s))
				next, entry, err := machine.Step(rec.spec, s, in)
				if err != nil {
					if _, broken := errors.AsType[spec.Errors](err); broken && fits(rec.spec, s, in) {
						t.Errorf("in %s, %s takes %s, but: %v", s.Node, in.Event, in.Data, err)
					}
					continue
				}
				for _, move := range entry.Moves {
					if gated := rec.spec.State(move.To.State).Gate != nil; gated && !move.To.Gate && move.From != move.To {
						t.Fatalf("%+v passed the gate of %s", in, move.To.State)
					}
				}
				s, _ = stored(t, next)
				inputs = append(inputs, entry.Input)
			}
			replay(t, rec.spec, from, inputs, s)
			accepted += len(inputs)
		}
		if accepted == 0 && slices.ContainsFunc(trail, func(s machine.Snapshot) bool { return s.Phase == machine.Waiting }) {
			t.Errorf("run %s accepted no random event", rec.snapshot.Run)
		}
	}
}

// site names the effect that s waits for, in whatever state.
func site(s machine.Snapshot) string { return s.Work.Intent.Effect + " " + s.Work.Intent.Name }

// fits reports whether in is an event whose payload the schema takes.
func fits(sp *spec.Spec, s machine.Snapshot, in machine.Input) bool {
	b := sp.Table().Handler(s.Node, in.Event)
	if in.Kind != machine.Event || b == nil {
		return false
	} else if b.Args == nil {
		return true
	}
	_, err := sp.Accept(slices.Concat(b.Path, []string{"data"}), s.Facts(), in.Data)
	return err == nil
}

type monkey struct {
	*rand.Rand
	rec     recording
	results map[string][]json.RawMessage
}

func pick[T any](m monkey, list []T) T { return list[m.IntN(len(list))] }

func (m monkey) input(s machine.Snapshot) machine.Input {
	in := machine.Input{Kind: machine.Event, Time: s.Updated}
	if s.Work != nil && m.IntN(8) > 0 {
		if in.Kind = machine.Resume; s.Phase == machine.Running {
			in.Kind, in.Error = machine.Result, "it broke"
			if known := m.results[site(s)]; known != nil && m.IntN(8) > 0 {
				in.Data, in.Error = pick(m, known), ""
			}
		}
		return in
	}
	offer := machine.Offer{Event: pick(m, m.rec.spec.Blocks()).Event}
	if len(s.Offers) > 0 && m.IntN(4) > 0 {
		offer = pick(m, s.Offers)
	}
	in.Event = offer.Event
	var fields data.Object
	for _, real := range m.rec.inputs {
		if real.Kind == machine.Event && real.Event == in.Event && m.IntN(2) == 0 {
			fields, _ = data.Parse(real.Data) // it was accepted once
		}
	}
	values := []string{"", "0", "1", "true", "pass", "p1", "api", "a\nb: c", `\(run.id)"`, "\x00\ufeff", "../.."}
	for _, key := range slices.Concat(offer.Required, offer.Optional) {
		if slices.Contains(offer.Required, key) && fields.Get(key) == nil || m.IntN(10) == 0 {
			fields = fields.With(key, data.String(pick(m, values)))
		}
	}
	in.Data = fields.JSON()
	return in
}
