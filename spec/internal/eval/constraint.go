package eval

import (
	"cmp"
	"slices"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/program"
)

// Checks lists the constraints that plain CUE would enforce, and that evaluating one path would miss.
type Checks struct {
	Helpers []Helper `json:"helpers,omitempty"`
	// WithHelpers names those of input, vars and settings whose schemas have helpers that are read.
	WithHelpers []string `json:"with_helpers,omitempty"`
	// LinkedVars says that what one var may be depends on another.
	LinkedVars bool `json:"linked_vars,omitempty"`
}

// A Helper is a hidden field or a definition that run data could put in conflict.
type Helper struct {
	Owner []string `json:"owner,omitempty"` // the path of the struct that holds it
	Name  string   `json:"name"`
	Lines []string `json:"lines"` // where it is declared
	// An Assertion is read by nothing, so it is there only to hold.
	Assertion bool `json:"assertion,omitempty"`
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func (c Checks) names() (names []string) {
	for _, h := range c.Helpers {
		names = append(names, h.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// around lists the helpers that paths may read.
func (c Checks) around(paths [][]string) []Helper {
	return slices.DeleteFunc(slices.Clone(c.Helpers), func(h Helper) bool {
		return h.Assertion || !slices.ContainsFunc(paths, func(path []string) bool { return hasPrefix(path, h.Owner) || hasPrefix(h.Owner, path) })
	})
}

func pathsOf(helpers []Helper) (paths [][]string) {
	for _, h := range helpers {
		paths = append(paths, extend(h.Owner, program.Exposed(h.Name)))
	}
	return paths
}

func (h Helper) explain(conflicts fault.Errors) fault.Errors {
	return fault.New(cmp.Or(conflicts[0].Pos, h.Lines[0]), "", "%s does not hold: %s", h.Name, conflicts[0].Message)
}

// assert checks the assertions of the structs that hold path. With no path, those are the top-level ones.
func (s *Spec) assert(f Facts, path []string) error {
	due := slices.DeleteFunc(slices.Clone(s.checks.Helpers), func(h Helper) bool {
		return !h.Assertion || !hasPrefix(path, h.Owner) || h.Owner == nil && path != nil
	})
	if len(due) == 0 {
		return nil
	}
	var places [][]string
	for _, h := range due {
		places = append(places, extend(h.Owner, h.Name))
	}
	facts := s.facts(f)
	p, err := s.parsed(facts, places)
	if err != nil {
		return err
	}
	values, err := p.Pick(facts, pathsOf(due)...)
	for i, v := range values {
		if conflicts := cuex.Conflicts(v); conflicts != nil {
			return due[i].explain(conflicts)
		}
	}
	return err
}

// assertOwn checks the helpers of a branch that is taken.
func (s *Spec) assertOwn(branch cue.Value, pos string) error {
	for name, v := range cuex.Helpers(branch) {
		if conflicts := cuex.Conflicts(v); conflicts != nil && s.lenient != nil {
			return Helper{Name: name, Lines: []string{pos}}.explain(conflicts)
		}
	}
	return nil
}
