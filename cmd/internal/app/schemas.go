package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/caller"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// Schemas gives the JSON Schema of the data of each event that a worker may send to a run.
func (a App) Schemas(run *view.Run) (json.RawMessage, error) {
	return withRuntime(a, func(r *machine.Runtime) (json.RawMessage, error) {
		var schemas data.Object
		for _, next := range run.Next {
			if next.Event == "" || !strings.HasPrefix(next.Command, "machine step ") {
				continue
			}
			schema, err := schemaOf(r, run.Snapshot(), next.Event)
			if err != nil {
				return nil, err
			}
			schemas = schemas.With(next.Event, schema)
		}
		return schemas.JSON(), nil
	})
}

// Shape shows what an event takes that a run accepts now, or a decision at its gate.
func (a App) Shape(run, event string) (*view.Shape, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.Shape, error) {
		report, err := r.Status(run)
		if err != nil {
			return nil, err
		}
		var events []string
		for _, offer := range report.Offers {
			if events = append(events, offer.Event); offer.Event != event {
				continue
			}
			schema, err := schemaOf(r, report.Snapshot, event)
			if err != nil {
				return nil, err
			}
			return &view.Shape{Run: report.Run, Event: event, Doc: offer.Doc, Schema: schema}, nil
		}
		return nil, &machine.Error{Code: machine.Invalid, Message: fmt.Sprintf("run %s does not take %s now", report.Run, event),
			Hint: cmp.Or(spec.Suggest(event, events), "it takes: "+cmp.Or(strings.Join(events, ", "), "nothing"))}
	})
}

var noData = json.RawMessage(`{"type":"object","additionalProperties":false}`)

// schemaOf is for an event or a decision that s offers.
func schemaOf(r *machine.Runtime, s machine.Snapshot, event string) (json.RawMessage, error) {
	sp, err := r.Pinned(s.Spec)
	if err != nil {
		return nil, err
	}
	var block *spec.Block
	switch gate := sp.State(s.Node.State).Gate; {
	case s.Node.Gate && event == string(machine.Approve):
		block = &spec.Block{Path: []string{"states", s.Node.State, "gate"}, Args: gate.Args}
	case s.Node.Gate && event == string(machine.Reject):
		block = gate.Reject
	default:
		handlers := sp.Handlers(s.Node)
		if i := slices.IndexFunc(handlers, func(b *spec.Block) bool { return b.Event == event }); i >= 0 {
			block = handlers[i]
		}
	}
	if block == nil || block.Args == nil {
		return noData, nil
	}
	return sp.Schema(slices.Concat(block.Path, []string{"data"}), s.Facts())
}

// Announced gives the conversation that a hook has seen give these words, or "".
func (a App) Announced(words []string) string {
	place, _ := a.place() // nothing is announced where there is no store
	return caller.Announced(place.State, words)
}
