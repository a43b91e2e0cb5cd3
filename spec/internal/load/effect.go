package load

import (
	"cmp"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

// effect checks a use of an effect, and gives its name and what expressions see of it.
func (l *loader) effect(v cue.Value, o object) (string, shape.Shape) {
	name := l.text(o, "effect")
	schema := cuex.Child(l.effects, name)
	if !schema.Exists() {
		if name != "" {
			hint := cmp.Or(fault.Suggest(name, shape.Of(l.effects).Names()), "exec runs a program; docs/reference/effects/ lists the others")
			l.errs.Add(l.ValuePos(o.get("effect")), hint, "unknown effect %q", name)
		}
		return name, shape.Shape{}
	}
	if !v.Allows(cue.Str("out")) && v.Err() == nil {
		l.errs.Add(l.LabelPos(v), "share states and effects as plain structs, not definitions", "this effect is closed, so it cannot receive out")
	}
	l.checkValue(o.get("with"), "with")
	l.checkValue(o.get("when"), "when")
	l.arguments(o.get("with"), shape.Of(cuex.Child(schema, "with")), name, l.LabelPos(v))
	l.checkConstants(o.get("with"), cuex.Child(schema, "with"), name)
	seen := shape.Shape{Named: []shape.Member{{Name: "out", Shape: shape.Of(cuex.Child(schema, "out"))}}}
	for _, e := range o {
		seen.Named = append(seen.Named, shape.Member{Name: e.name})
	}
	l.place(v, seen)
	return name, seen
}

// do reads a block's effects, and puts them in the one order that the spec allows.
func (l *loader) do(b *graph.Block, v cue.Value) {
	l.findHelpers(v, slices.Concat(b.Path, []string{"do"}))
	entries := l.entries(v, "do")
	effects, after := make([]graph.Effect, len(entries)), make([][]int, len(entries))
	seen := shape.Shape{Named: []shape.Member{}}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.name
	}
	for i, e := range entries {
		o := l.object(e.value, "#Effect", "effect "+e.name)
		name, result := l.effect(e.value, o)
		effects[i] = graph.Effect{Name: e.name, Effect: name, Guarded: o.has("when"), Once: l.flag(o, "once")}
		seen.Named = append(seen.Named, shape.Member{Name: e.name, Shape: result})
		l.findHelpers(e.value, slices.Concat(b.Path, []string{"do", e.name}))
		if then := l.branches(o, "then"); then != nil {
			if b.Then == nil {
				b.Then = map[string][]graph.Branch{}
			}
			b.Then[e.name] = then
		}
		for _, other := range l.texts(o, "after") {
			if j := slices.Index(names, other); j >= 0 {
				after[i] = append(after[i], j)
			} else {
				l.errs.Add(l.ValuePos(o.get("after")), fault.Choices(other, names), "unknown effect %q in after", other)
			}
		}
	}
	if v.Exists() {
		l.place(v, seen)
	}
	b.Do = l.order(v, entries, effects, after)
}

// order is given, for each effect, those that its after names.
func (l *loader) order(v cue.Value, entries object, effects []graph.Effect, after [][]int) []graph.Effect {
	for i := range entries {
		for j := range entries {
			if l.writtenBefore(entries[j].value, entries[i].value) && !waitsFor(after, j, i) {
				after[i] = append(after[i], j)
			}
		}
	}

	var order []graph.Effect
	done := make([]bool, len(entries))
	for len(order) < len(entries) {
		var ready []int
		for i := range entries {
			if !done[i] && !slices.ContainsFunc(after[i], func(j int) bool { return !done[j] }) {
				ready = append(ready, i)
			}
		}
		switch len(ready) {
		case 0:
			l.errs.Add(l.LabelPos(v), "", "these effects wait for each other through after")
			return effects
		case 1:
			done[ready[0]] = true
			order = append(order, effects[ready[0]])
		default:
			l.errs.Add(l.LabelPos(entries[ready[1]].value), "write them in one do: {…}, or give one an after",
				"the order of effects %q and %q is ambiguous", entries[ready[0]].name, entries[ready[1]].name)
			return effects
		}
	}
	return order
}

// writtenBefore reports whether a stands before b in one struct literal.
func (l *loader) writtenBefore(a, b cue.Value) bool {
	for _, fa := range l.Origins(a) {
		for _, fb := range l.Origins(b) {
			_, inLiteral := l.Parent[fa].(*ast.StructLit)
			if inLiteral && l.Parent[fa] == l.Parent[fb] && cuex.LabelName(fa) != "" && cuex.LabelName(fb) != "" && fa.Pos().Offset() < fb.Pos().Offset() {
				return true
			}
		}
	}
	return false
}

// waitsFor reports whether i already comes after j.
func waitsFor(after [][]int, i, j int) bool {
	seen := map[int]bool{}
	for queue := []int{i}; len(queue) > 0; queue = queue[1:] {
		for _, k := range after[queue[0]] {
			if !seen[k] {
				seen[k] = true
				queue = append(queue, k)
			}
		}
	}
	return seen[j]
}

// checkConstants holds the arguments that are the same in every run against their schema.
func (l *loader) checkConstants(with, schema cue.Value, what string) {
	for _, e := range fieldsOf(with) {
		want := schema.LookupPath(cue.MakePath(cue.Str(e.name).Optional()))
		kind := e.value.IncompleteKind()
		if l.mode == Pinned || !want.Exists() || kind&want.IncompleteKind() == 0 || kind&(cue.StructKind|cue.ListKind) != 0 {
			continue
		}
		value, _ := e.value.Default()
		if value.IsConcrete() && value.Err() == nil && want.Unify(value).Err() != nil && !slices.ContainsFunc(l.Origins(e.value), l.reachesRun) {
			var misfits fault.List
			shape.Misfits(want.Unify(value), what+"."+e.name, &misfits)
			for _, m := range misfits {
				l.errs.Add(l.ValuePos(e.value), cmp.Or(m.Hint, usualForm(e.name)), "%s", m.Message)
			}
		}
	}
}
