// Package eval evaluates the expressions of a loaded spec with a run's data.
package eval

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/slice"
	"github.com/machine/machine/spec/internal/source"
)

// A Spec is a lifecycle that has passed every check. It is safe for concurrent use.
type Spec struct {
	graph.Graph
	Source source.Source
	// Warnings holds what Vet finds doubtful, but not wrong.
	Warnings fault.Errors

	plan    slice.Plan
	checks  Checks
	lenient func() *Spec // nil if it is so itself
	hash    func() string
	packed  func() travelling
	*workshop
}

// Compiled is what loading works out, in the form in which it is stored.
type Compiled struct {
	Graph   graph.Graph `json:"graph"`
	Slicing slice.Plan  `json:"slicing"`
	Checks  Checks      `json:"checks,omitzero"`
}

// New evaluates nothing.
func New(src source.Source, c Compiled) *Spec {
	s := &Spec{Graph: c.Graph, Source: src, plan: c.Slicing, checks: c.Checks, hash: sync.OnceValue(src.Hash), workshop: &workshop{}}
	graph.Link(&s.Graph, false)
	s.packed = packer(s)
	s.lenient = sync.OnceValue(func() *Spec {
		old := *s
		old.checks, old.lenient, old.workshop = Checks{}, nil, &workshop{} // its slices expose no helpers
		graph.Link(&old.Graph, true)
		return &old
	})
	return s
}

// Compiled encodes s so that Restore need not check its source again.
func (s *Spec) Compiled() ([]byte, error) { return json.Marshal(Compiled{s.Graph, s.plan, s.checks}) }

// Restore is the inverse of [Spec.Compiled].
func Restore(src source.Source, encoded []byte) (*Spec, error) {
	var c Compiled
	if err := json.Unmarshal(encoded, &c); err != nil {
		return nil, fmt.Errorf("read the compiled spec: %w", err)
	}
	return New(src, c), nil
}

// Hash is that of the source which s was made from.
func (s *Spec) Hash() string { return s.hash() }

// Lenient gives s the meaning that it had in the first release, for the runs which that started:
// a constraint counts only where it is read, and any way out of a state passes it.
func (s *Spec) Lenient() *Spec {
	if s.lenient == nil {
		return s
	}
	return s.lenient()
}
