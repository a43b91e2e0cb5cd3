package app

import (
	"encoding/json"
	"slices"

	"github.com/machine/machine/cmd/internal/caller"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// Schemas gives the JSON Schema of the data of each event that a worker may send to a run.
func (a App) Schemas(run *view.Run) (json.RawMessage, error) {
	return withRuntime(a, func(r *machine.Runtime) (json.RawMessage, error) {
		s := run.Snapshot()
		sp, err := r.Pinned(s.Spec)
		if err != nil {
			return nil, err
		}
		var schemas data.Object
		handlers := sp.Handlers(s.Node)
		for _, offer := range s.Offers {
			i := slices.IndexFunc(handlers, func(b *spec.Block) bool { return b.Event == offer.Event })
			if decision := offer.Event == string(machine.Approve) || offer.Event == string(machine.Reject); i < 0 || decision && s.Node.Gate {
				continue
			}
			schema := json.RawMessage(`{"type":"object","additionalProperties":false}`)
			if handlers[i].Args != nil {
				if schema, err = sp.Schema(slices.Concat(handlers[i].Path, []string{"data"}), s.Facts()); err != nil {
					return nil, err
				}
			}
			schemas = schemas.With(offer.Event, schema)
		}
		return schemas.JSON(), nil
	})
}

// Announced gives the conversation that a hook has seen give these words, or "".
func (a App) Announced(words []string) string {
	place, _ := a.place() // nothing is announced where there is no store
	return caller.Announced(place.State, words)
}
