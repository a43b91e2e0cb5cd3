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
	vars = merged.JSON()
	return input, vars, s.CheckVars(Facts{Input: input, Vars: vars, Run: f.Run})
}
