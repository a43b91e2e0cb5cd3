package load

import (
	"slices"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
)

// vet finds states that cannot reach an end, automatic loops with no exit, branches that are
// never taken, and returns that do not fit the format.
func (l *loader) vet(g *graph.Graph, root cue.Value, sound bool) {
	if sound {
		l.errs = append(l.errs, graph.CheckEnds(g)...)
		l.warnings = append(l.warnings, graph.Shortcuts(g)...)
	}
	for _, b := range g.Blocks() {
		for _, e := range b.Do {
			then := lookup(l.blocks[b], "do", e.Name, "then")
			if always := l.checkHidden(b.Then[e.Name], then); always && !e.Guarded {
				l.errs.Add(l.LabelPos(then), "give its last branch a when, and leave the other cases to next",
					"nothing after effect %q is ever reached: its then takes every case", e.Name)
			}
		}
		l.checkHidden(b.Next, lookup(l.blocks[b], "next"))
	}
	for _, s := range g.States {
		if g.Format != nil && slices.Contains(s.Shows, "returns") {
			l.checkReturns(g.Format, cuex.Child(root, "format"), s.Name, lookup(root, "states", s.Name, "returns"))
		}
	}
}
