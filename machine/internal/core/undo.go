package core

import (
	"encoding/json"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/graph"
)

// A Fallback is the run as it was at its gate, while a tentative event is under way.
type Fallback struct {
	Node  spec.Node       `json:"node"`
	Vars  json.RawMessage `json:"vars"`
	Bound json.RawMessage `json:"bound,omitempty"`
}

// undo takes the run back to its gate. That is not bound anew, so what was stale stays stale.
func (t *stepper) undo() error {
	was := t.s.Fallback
	if t.s.Node != was.Node {
		if err := t.move(graph.UndoID(was.Node.State)); err != nil {
			return err
		}
	}
	t.enter(was.Node)
	t.s.Vars, t.s.Bound = was.Vars, was.Bound
	return nil
}
