package eval

import (
	"bytes"
	"fmt"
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
	basis  string
	effect string // whose then was tried
	index  int    // that the effects were tried from
	found  map[attempt]finding
}

// basis is a copy of all that the findings at a place follow from.
func (at place) basis() string {
	parts := [][]byte{fmt.Appendf(nil, "%q", at.Block.Path), at.Facts.Input, at.Facts.Vars, at.Facts.Run}
	for _, l := range at.Facts.Locals {
		parts = append(parts, fmt.Appendf(nil, "%q", l.Path), l.Value)
	}
	return string(bytes.Join(parts, []byte{0}))
}

func (f foresight) answers(at place, a attempt) bool {
	_, made := f.found[a]
	return made && (a != tryThen || f.effect == at.Effect) && (a != tryEffects || f.index == at.Index) && f.basis == at.basis()
}

// foresee reports false if it is not sure. A spec that is not sliced is always evaluated in full.
func (s *Spec) foresee(at place, a attempt) (finding, bool) {
	if mutating || !s.plan.Applies() {
		return finding{}, false
	}
	if !s.foreseen.answers(at, a) {
		s.foreseen = s.lookAhead(at, a)
	}
	f, sure := s.foreseen.found[a]
	return f, sure
}

// An agenda lists the options that a step will try, up to the first that has no condition.
type agenda struct {
	options  []program.Option
	attempts []attempt // of each
}

func (g *agenda) add(a attempt, o program.Option) {
	if n := len(g.options); n == 0 || g.options[n-1].Guarded {
		g.options, g.attempts = append(g.options, o), append(g.attempts, a)
	}
}

func (g *agenda) addBranches(a attempt, path []string, branches []graph.Branch) {
	for i, br := range branches {
		g.add(a, program.Option{Path: path, Index: i, Of: len(branches), Guarded: br.Guarded})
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
		g.add(tryEffects, program.Option{Path: extend(b.Path, "do", b.Do[i].Name), Index: i, Guarded: b.Do[i].Guarded})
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
			found[a] = finding{g.options[i].Index, winner.Value}
			break
		}
		found[a] = finding{index: -1}
	}
	return foresight{at.basis(), at.Effect, at.Index, found}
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
