package eval

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/slice"
)

// Facts is what a run supplies to a spec's expressions.
type Facts struct {
	Input, Vars, Run json.RawMessage
	Locals           []Local
}

// A Local is a fact about one place in the spec, such as an event's data or an effect's out.
type Local struct {
	Path  []string        `json:"path"`
	Value json.RawMessage `json:"value"`
}

// A workshop holds the slices of a spec that have been parsed.
type workshop struct {
	turn     sync.Mutex
	session  *program.Session
	programs map[string]*program.Program
	picks    int
	foreseen foresight
}

// maxPicks bounds a session's life, and so its memory.
const maxPicks = 64

func extend(path []string, more ...string) []string { return slices.Concat(path, more) }

func (s *Spec) facts(f Facts) []program.Fact {
	facts := []program.Fact{s.supply("settings", s.Settings), s.supply("input", f.Input), s.supply("vars", f.Vars), s.supply("run", f.Run)}
	for _, l := range f.Locals {
		facts = append(facts, program.Fact{Path: l.Path, JSON: l.Value})
	}
	return facts
}

// supply gives a top-level name its value, with the helpers of its schema if the spec reads those.
func (s *Spec) supply(name string, value json.RawMessage) program.Fact {
	if len(value) == 0 || string(value) == "null" {
		value = json.RawMessage("{}")
	}
	f := program.Fact{Path: []string{name}, JSON: value}
	if slices.Contains(s.checks.WithHelpers, name) {
		f.Refs = []string{"$" + name}
	}
	return f
}

// pick evaluates paths for a run. Nothing can be read from a helper that violates a constraint.
func (s *Spec) pick(f Facts, paths ...[]string) ([]cue.Value, error) {
	facts, helpers := s.facts(f), s.checks.around(paths)
	p, err := s.parsed(facts, paths)
	if err != nil {
		return nil, err
	}
	values, err := p.Pick(facts, slices.Concat(paths, pathsOf(helpers))...)
	if err != nil {
		return nil, err
	}
	var spoilt *program.Program
	for i, h := range helpers {
		if conflicts := cuex.Conflicts(values[len(paths)+i]); conflicts != nil {
			if spoilt == nil {
				spoilt, _ = program.Parse(s.session, s.plan.Cut(s.Source, rootsOf(facts, paths))) // it has just been parsed
			}
			spoilt.Spoil(h.Name, h.Lines, h.explain(conflicts).Error())
		}
	}
	if spoilt != nil {
		return spoilt.Pick(facts, paths...)
	}
	return values[:len(paths)], nil
}

// pickWith evaluates paths with just the given facts, as for a schema.
func (s *Spec) pickWith(facts []program.Fact, paths ...[]string) ([]cue.Value, error) {
	p, err := s.parsed(facts, paths)
	if err != nil {
		return nil, err
	}
	return p.Pick(facts, paths...)
}

// parsed gives the smallest slice of the source that holds paths.
func (s *Spec) parsed(facts []program.Fact, paths [][]string) (p *program.Program, err error) {
	if s.session == nil || s.picks >= maxPicks {
		s.session, s.programs, s.picks = program.NewSession(), map[string]*program.Program{}, 0
	}
	s.picks++
	var roots []string
	if s.plan.Applies() {
		roots = rootsOf(facts, paths)
	}
	key := strings.Join(roots, " ")
	if p = s.programs[key]; p != nil {
		return p, nil
	}
	if p, err = program.Parse(s.session, s.plan.Cut(s.Source, roots)); err == nil {
		p.Expose(s.checks.names())
		s.programs[key] = p
	}
	return p, err
}

func rootsOf(facts []program.Fact, paths [][]string) (roots []string) {
	for _, path := range paths {
		roots = append(roots, slice.Roots(path)...)
	}
	for _, f := range facts {
		roots = append(roots, f.Refs...)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// encode gives the JSON of an expression that must have a value by now.
func encode(v cue.Value, pos, what string) (json.RawMessage, error) {
	raw, err := v.MarshalJSON()
	if err == nil {
		return raw, nil
	}
	if detail := v.Validate(cue.Concrete(true), cue.Final()); detail != nil {
		err = detail
	}
	return nil, cuex.FromCUE(err, pos, "cannot evaluate "+what)
}

// decode is encode into a Go value.
func decode[T any](v cue.Value, pos, what string) (out T, err error) {
	raw, err := encode(v, pos, what)
	if err != nil {
		return out, err
	}
	if json.Unmarshal(raw, &out) != nil || string(raw) == "null" {
		return out, fault.New(pos, "", "%s cannot be %.80s", what, raw)
	}
	return out, nil
}

// lines decodes a text, or a list of lines. Empty lines at either end of a list are dropped.
func lines(v cue.Value, pos, what string) (string, error) {
	if chosen, _ := v.Default(); chosen.IncompleteKind() == cue.StringKind {
		return decode[string](v, pos, what)
	}
	list, err := decode[[]string](v, pos, what)
	return strings.Trim(strings.Join(list, "\n"), "\n"), err
}
