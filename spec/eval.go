package spec

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"cuelang.org/go/cue"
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

func extend(path []string, more ...string) []string { return slices.Concat(path, more) }

func (s *Spec) facts(f Facts) []fact {
	facts := []fact{
		{path: []string{"settings"}, json: s.Settings},
		{path: []string{"input"}, json: f.Input},
		{path: []string{"vars"}, json: f.Vars},
		{path: []string{"run"}, json: f.Run},
	}
	for _, l := range f.Locals {
		facts = append(facts, fact{path: l.Path, json: l.Value})
	}
	return facts
}

func (s *Spec) pick(f Facts, paths ...[]string) ([]cue.Value, error) {
	return s.pickWith(s.facts(f), paths...)
}

// pickWith evaluates paths in the smallest slice of the source that holds them.
func (s *Spec) pickWith(facts []fact, paths ...[]string) ([]cue.Value, error) {
	var roots []string
	for _, path := range paths {
		roots = append(roots, rootKeys(path)...)
	}
	slices.Sort(roots)
	roots = slices.Compact(roots)
	key := strings.Join(roots, " ")
	if s.evaluator == nil || s.picks >= maxPicks {
		s.evaluator = newEvaluator()
	}
	s.picks++
	if s.programs[key] == nil {
		p, err := parseProgram(s.evaluator, s.slicing.cut(s.Source, roots))
		if err != nil {
			return nil, err
		}
		s.programs[key] = p
	}
	if len(s.slicing.Units) > 0 {
		facts = s.programs[key].needed(facts)
	}
	return s.programs[key].pick(facts, paths...)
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
	return nil, fromCUE(err, pos, "cannot evaluate "+what)
}

// decode is encode into a Go value.
func decode[T any](v cue.Value, pos, what string) (out T, err error) {
	raw, err := encode(v, pos, what)
	if err != nil {
		return out, err
	}
	if json.Unmarshal(raw, &out) != nil || string(raw) == "null" {
		return out, fault(pos, "", "%s cannot be %.80s", what, raw)
	}
	return out, nil
}

// Begin checks what start was given, and returns the run's input and first vars.
func (s *Spec) Begin(run, given json.RawMessage) (input, vars json.RawMessage, err error) {
	if input, err = s.Accept([]string{"$input"}, Facts{Run: run}, given); err != nil {
		return nil, nil, err
	}
	facts := s.facts(Facts{Input: input, Run: run})
	facts[2] = fact{path: []string{"vars"}, refs: []string{"$vars"}}
	values, err := s.pickWith(facts, []string{"$vars"})
	if err != nil {
		return nil, nil, err
	}
	vars, err = encode(values[0], "", "the first values of vars")
	return input, vars, err
}

// Accept checks a payload against the schema at path and fills in its
// defaults. Text is converted to the kinds that the schema asks for.
func (s *Spec) Accept(path []string, f Facts, given json.RawMessage) (json.RawMessage, error) {
	facts := s.facts(f)
	if path[0] == "$input" {
		facts[1] = fact{path: []string{"input"}, refs: path}
	}
	schema, err := s.pickWith(facts, path)
	if err != nil {
		return nil, err
	}
	if given, err = shapeOf(schema[0]).fit(given); err != nil {
		return nil, err
	}
	filled, err := s.pickWith(append(facts, fact{path: path, json: given}), path)
	if err != nil {
		return nil, err
	}
	return complete(filled[0], "")
}

// NextEffect finds the first of b's effects, from index from on, that is not
// skipped, and its arguments. With none left the index is len(b.Do).
func (s *Spec) NextEffect(b *Block, from int, f Facts) (int, json.RawMessage, error) {
	if from >= len(b.Do) {
		return len(b.Do), nil, nil
	}
	values, err := s.pick(f, extend(b.Path, "do"))
	if err != nil {
		return 0, nil, err
	}
	for i := from; i < len(b.Do); i++ {
		e := b.Do[i]
		v := child(values[0], e.Name)
		if !v.Exists() {
			_, err := encode(values[0], b.Pos, "do")
			return 0, nil, cmp.Or[error](err, fault(b.Pos, "", "effect %q depends on run data for its existence", e.Name))
		}
		if e.Guarded {
			if run, err := decode[bool](child(v, "when"), b.Pos, "the when of effect "+e.Name); err != nil {
				return 0, nil, err
			} else if !run {
				continue
			}
		}
		with, err := arguments(v, b.Pos, "effect "+e.Name)
		return i, with, err
	}
	return len(b.Do), nil, nil
}

func arguments(effect cue.Value, pos, what string) (json.RawMessage, error) {
	if with := child(effect, "with"); with.Exists() {
		return encode(with, pos, "the arguments of "+what)
	}
	return json.RawMessage("{}"), nil
}

// BindArguments gives the arguments of the bind of a state's gate.
func (s *Spec) BindArguments(state *State, f Facts) (json.RawMessage, error) {
	values, err := s.pick(f, []string{"states", state.Name, "gate", "bind"})
	if err != nil {
		return nil, err
	}
	return arguments(values[0], state.Gate.Pos, "bind")
}

// A Choice is the branch that a block takes.
type Choice struct {
	Index int             // -1 if no branch matches
	Vars  json.RawMessage // after the branch's set

	Refuse, Say, Deny, Invalid string
}

// Choose takes the first branch of b whose condition holds.
func (s *Spec) Choose(b *Block, f Facts) (Choice, error) {
	c := Choice{Vars: f.Vars}
	if b.Fixed {
		return c, nil
	}
	values, err := s.pick(f, extend(b.Path, "next"))
	if err != nil {
		return c, err
	}
	branches := elements(values[0])
	if len(branches) != len(b.Next) {
		_, err := encode(values[0], b.Pos, "next")
		return c, cmp.Or[error](err, fault(b.Pos, "", "the number of branches depends on run data"))
	}
	for i, v := range branches {
		br := b.Next[i]
		if when := child(v, "when"); br.Guarded || when.Exists() {
			if holds, err := decode[bool](when, br.Pos, "when"); err != nil {
				return c, err
			} else if !mutate(s.Name, b, i, holds) {
				continue
			}
		}
		c.Index = i
		if to, _ := child(v, "to").String(); to != br.To {
			return c, fault(br.Pos, "", "the target depends on run data")
		}
		for _, m := range []struct {
			name string
			text *string
		}{{"refuse", &c.Refuse}, {"say", &c.Say}, {"deny", &c.Deny}, {"invalid", &c.Invalid}} {
			if field := child(v, m.name); field.Exists() {
				if *m.text, err = decode[string](field, br.Pos, m.name); err != nil {
					return c, err
				}
				if *m.text == "" && m.name != "say" {
					*m.text = "refused at " + br.Pos
				}
			}
		}
		if set := child(v, "set"); set.Exists() {
			c.Vars, err = s.apply(set, f, br.Pos)
		}
		return c, err
	}
	c.Index = -1
	return c, nil
}
