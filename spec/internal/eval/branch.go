package eval

import (
	"cmp"
	"encoding/json"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
)

// A Choice is the branch that a block takes.
type Choice struct {
	Index int             // -1 if no branch matches
	Vars  json.RawMessage // after the branch's set

	Refuse, Say, Deny, Invalid string
}

var choose = define("choose", (*Spec).choose)

// Choose takes the first branch of b's next whose condition holds.
func (s *Spec) Choose(b *graph.Block, f Facts) (Choice, error) { return s.ChooseAfter(b, "", f) }

// ChooseAfter is Choose for the then of one of b's effects or, with no effect, for its next.
func (s *Spec) ChooseAfter(b *graph.Block, effect string, f Facts) (Choice, error) {
	return choose(s, place{Block: b, Effect: effect, Facts: f})
}

func (s *Spec) choose(at place) (Choice, error) {
	b, none := at.Block, Choice{Index: -1, Vars: at.Facts.Vars}
	list, path, branches := tryNext, extend(b.Path, "next"), b.Next
	if at.Effect != "" {
		list, path, branches = tryThen, extend(b.Path, "do", at.Effect, "then"), b.Then[at.Effect]
	}
	if err := s.assert(at.Facts, path); err != nil {
		return none, err
	}
	if b.Fixed && at.Effect == "" {
		return Choice{Vars: at.Facts.Vars}, nil
	}
	if first, sure := s.foresee(at, list); sure && first.index < 0 {
		return none, nil
	} else if sure && branches[first.index].Guarded == cuex.Child(first.value, "when").Exists() {
		if c, err := s.take(first.value, branches[first.index], at.Facts); err == nil {
			c.Index = first.index
			return c, nil
		}
	}
	values, err := s.pick(at.Facts, path)
	if err != nil {
		return none, err
	}
	written := cuex.Elements(values[0])
	if len(written) != len(branches) {
		_, err := encode(values[0], b.Pos, path[len(path)-1])
		return none, cmp.Or[error](err, fault.New(b.Pos, "", "the number of branches depends on run data"))
	}
	for i, v := range written {
		if when := cuex.Child(v, "when"); branches[i].Guarded || when.Exists() {
			if holds, err := decode[bool](when, branches[i].Pos, "when"); err != nil {
				return none, err
			} else if !mutate(s.Name, b.ID(at.Effect, i), holds) {
				continue
			}
		}
		c, err := s.take(v, branches[i], at.Facts)
		c.Index = i
		return c, err
	}
	return none, nil
}

// take evaluates the rest of a branch whose condition holds.
func (s *Spec) take(v cue.Value, br graph.Branch, f Facts) (c Choice, err error) {
	c.Vars = f.Vars
	if to, _ := cuex.Child(v, "to").String(); to != br.To {
		return c, fault.New(br.Pos, "", "the target depends on run data")
	}
	if err := s.assertOwn(v, br.Pos); err != nil {
		return c, err
	}
	for _, m := range []struct {
		name string
		text *string
	}{{"refuse", &c.Refuse}, {"say", &c.Say}, {"deny", &c.Deny}, {"invalid", &c.Invalid}} {
		if field := cuex.Child(v, m.name); field.Exists() {
			if *m.text, err = lines(field, br.Pos, m.name); err != nil {
				return c, err
			}
			if *m.text == "" && m.name != "say" {
				*m.text = "refused at " + br.Pos
			}
		}
	}
	if set := cuex.Child(v, "set"); set.Exists() {
		c.Vars, err = s.apply(set, f, br.Pos)
	}
	return c, err
}
