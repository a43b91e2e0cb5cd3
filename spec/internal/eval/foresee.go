package eval

import (
	"reflect"
	"slices"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/program"
)

// When an effect ends, a step tries its then, the effects that follow and the block's next, all with
// the same facts. One evaluation answers for the three, and reads no more than their conditions and
// what is chosen. It is only a short cut: on any fault the caller evaluates in full, and reports that.

// An attempt is one of those three.
type attempt int

const (
	tryThen attempt = iota
	tryEffects
	tryNext
)

// A finding is the branch or effect that an attempt comes to. Its index is -1 if there is none.
type finding struct {
	index int
	value cue.Value // the branch, or the effect's arguments
}

// A foresight holds the findings of the last such evaluation.
type foresight struct {
	spec  *Spec
	at    place // with the Index that the effects were tried from
	found map[attempt]finding
}

func (f foresight) answers(s *Spec, at place, a attempt) bool {
	_, made := f.found[a]
	return made && f.spec == s && slices.Equal(f.at.Block.Path, at.Block.Path) &&
		(a != tryThen || f.at.Effect == at.Effect) && (a != tryEffects || f.at.Index == at.Index) &&
		reflect.DeepEqual(f.at.Facts, at.Facts)
}

// foresee reports false if it is not sure. A spec that is not sliced is always evaluated in full.
func (s *Spec) foresee(at place, a attempt) (finding, bool) {
	if mutating || !s.plan.Applies() {
		return finding{}, false
	}
	if !s.foreseen.answers(s, at, a) {
		s.foreseen = s.lookAhead(at, a)
	}
	f, sure := s.foreseen.found[a]
	return f, sure
}

// An agenda lists the options that a step will try, up to the first that has no condition.
type agenda struct {
	options  []program.Option
	attempts []attempt // of each
	indexes  []int     // of each, in its list
}

func (g *agenda) add(a attempt, index int, o program.Option) {
	if n := len(g.options); n == 0 || g.options[n-1].Guarded {
		g.options, g.attempts, g.indexes = append(g.options, o), append(g.attempts, a), append(g.indexes, index)
	}
}

func (g *agenda) addBranches(a attempt, path []string, branches []graph.Branch) {
	for i, br := range branches {
		g.add(a, i, program.Option{Path: path, Index: i, Of: len(branches), Guarded: br.Guarded})
	}
}

func (s *Spec) lookAhead(at place, from attempt) foresight {
	var g agenda
	b := at.Block
	switch from {
	case tryThen:
		g.addBranches(tryThen, extend(b.Path, "do", at.Effect, "then"), b.Then[at.Effect])
		at.Index = 1 + slices.IndexFunc(b.Do, func(e graph.Effect) bool { return e.Name == at.Effect })
	case tryNext:
		at.Index = len(b.Do)
	}
	for i := at.Index; i < len(b.Do); i++ {
		g.add(tryEffects, i, program.Option{Path: extend(b.Path, "do", b.Do[i].Name), Guarded: b.Do[i].Guarded})
	}
	if !b.Fixed {
		g.addBranches(tryNext, extend(b.Path, "next"), b.Next)
	}
	winner, sure := s.first(at.Facts, g.options)
	if !sure {
		return foresight{}
	}
	found := map[attempt]finding{}
	for i, a := range g.attempts {
		if i == winner.Index {
			found[a] = finding{g.indexes[i], winner.Value}
			break
		}
		found[a] = finding{index: -1}
	}
	return foresight{s, at, found}
}

func (s *Spec) first(f Facts, options []program.Option) (program.Winner, bool) {
	var paths [][]string
	for _, o := range options {
		paths = append(paths, o.Path)
	}
	facts := s.facts(f)
	p, err := s.parsed(facts, paths)
	if err != nil {
		return program.Winner{}, false
	}
	winner, helpers, err := p.First(facts, options, pathsOf(s.checks.around(paths))...)
	violated := slices.ContainsFunc(helpers, func(v cue.Value) bool { return cuex.Conflicts(v) != nil })
	return winner, err == nil && winner.Index >= 0 && !violated
}
