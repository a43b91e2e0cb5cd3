package eval

import (
	"encoding/json"

	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/shape"
)

// A payload is data as it was typed, for the schema at Path.
type payload struct {
	Path  []string
	Facts Facts
	Given []byte
}

type memory struct{ Input, Vars json.RawMessage }

var (
	begin  = define("begin", (*Spec).begin)
	accept = define("accept", (*Spec).accept)
	adopt  = define("adopt", (*Spec).adopt)
)

// Begin checks what start was given, and returns the run's input and first vars.
func (s *Spec) Begin(run, given json.RawMessage) (input, vars json.RawMessage, err error) {
	m, err := begin(s, payload{Facts: Facts{Run: run}, Given: given})
	return m.Input, m.Vars, err
}

func (s *Spec) begin(p payload) (memory, error) {
	m, err := s.initial(p.Facts.Run, p.Given)
	if err == nil {
		err = s.assert(Facts{Input: m.Input, Vars: m.Vars, Run: p.Facts.Run}, nil)
	}
	return m, err
}

func (s *Spec) initial(run, given json.RawMessage) (m memory, err error) {
	if m.Input, err = s.accept(payload{[]string{"$input"}, Facts{Run: run}, given}); err != nil {
		return m, err
	}
	facts := s.facts(Facts{Input: m.Input, Run: run})
	facts[2] = program.Fact{Path: []string{"vars"}, Refs: []string{"$vars"}}
	values, err := s.pickWith(facts, []string{"$vars"})
	if err == nil {
		m.Vars, err = encode(values[0], "", "the first values of vars")
	}
	return m, err
}

// Accept checks a payload against the schema at path and fills in its
// defaults. Text is converted to the kinds that the schema asks for.
func (s *Spec) Accept(path []string, f Facts, given json.RawMessage) (json.RawMessage, error) {
	return accept(s, payload{path, f, given})
}

func (s *Spec) accept(p payload) (json.RawMessage, error) {
	facts := s.facts(p.Facts)
	if p.Path[0] == "$input" {
		facts[1] = program.Fact{Path: []string{"input"}, Refs: p.Path}
	}
	schema, err := s.pickWith(facts, p.Path)
	if err != nil {
		return nil, err
	}
	given, err := shape.Of(schema[0]).Fit(p.Given)
	if err != nil {
		return nil, err
	}
	filled, err := s.pickWith(append(facts, program.Fact{Path: p.Path, JSON: given}), p.Path)
	if err != nil {
		return nil, err
	}
	return shape.Complete(filled[0], "")
}

// Adopt fits the input and vars of a run that another spec started.
// Fields that are new in this spec get their defaults; nothing is dropped.
func (s *Spec) Adopt(f Facts) (input, vars json.RawMessage, err error) {
	m, err := adopt(s, f)
	return m.Input, m.Vars, err
}

func (s *Spec) adopt(f Facts) (memory, error) {
	m, err := s.initial(f.Run, f.Input)
	if err != nil {
		return m, err
	}
	merged, err := data.Parse(m.Vars)
	if err != nil {
		return m, err
	}
	kept, err := data.Parse(f.Vars)
	if err != nil {
		return m, err
	}
	for _, field := range kept {
		merged = merged.With(field.Key, field.Value)
	}
	f = Facts{Input: m.Input, Vars: merged.JSON(), Run: f.Run}
	if err := s.checkVars(f, keys(merged)); err != nil {
		return m, err
	}
	// Unifying with the schema reaches new fields inside structs and lists.
	if m.Vars, err = s.unifyVars(f); err != nil {
		return m, err
	}
	f.Vars = m.Vars
	return m, s.assert(f, nil)
}
