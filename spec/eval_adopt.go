package spec

import (
	"encoding/json"

	"github.com/machine/machine/spec/data"
)

// Adopt fits the input and vars of a run that another spec started.
// Fields that are new in this spec get their defaults; nothing is dropped.
func (s *Spec) Adopt(f Facts) (input, vars json.RawMessage, err error) {
	input, first, err := s.Begin(f.Run, f.Input)
	if err != nil {
		return nil, nil, err
	}
	merged, err := data.Parse(first)
	if err != nil {
		return nil, nil, err
	}
	kept, err := data.Parse(f.Vars)
	if err != nil {
		return nil, nil, err
	}
	for _, m := range kept {
		merged = merged.With(m.Key, m.Value)
	}
	f = Facts{Input: input, Vars: merged.JSON(), Run: f.Run}
	if err := s.CheckVars(f); err != nil {
		return nil, nil, err
	}
	// Unifying with the schema reaches new fields inside structs and lists.
	filled, err := s.pickWith(append(s.facts(f), fact{path: []string{"$vars"}, json: f.Vars}), []string{"$vars"})
	if err != nil {
		return nil, nil, err
	}
	vars, err = complete(filled[0], "vars")
	return input, vars, err
}
