package spec

import (
	"cmp"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// effect checks a use of an effect, and gives its name and what expressions see of it.
func (l *loader) effect(v cue.Value, o object) (string, shape) {
	name := l.text(o, "effect")
	schema := child(l.effects, name)
	if !schema.Exists() {
		if name != "" {
			hint := cmp.Or(Suggest(name, shapeOf(l.effects).names()), "exec runs a program; docs/effects.md lists the others")
			l.errs.add(l.valuePos(o.get("effect")), hint, "unknown effect %q", name)
		}
		return name, shape{}
	}
	if !v.Allows(cue.Str("out")) && v.Err() == nil {
		l.errs.add(l.labelPos(v), "share states and effects as plain structs, not definitions", "this effect is closed, so it cannot receive out")
	}
	l.checkValue(o.get("with"), "with")
	l.checkValue(o.get("when"), "when")
	l.arguments(o.get("with"), shapeOf(child(schema, "with")), name, l.labelPos(v))
	seen := shape{named: []member{{name: "out", shape: shapeOf(child(schema, "out"))}}}
	for _, e := range o {
		seen.named = append(seen.named, member{name: e.name})
	}
	l.place(v, seen)
	return name, seen
}

// do reads a block's effects and puts them in the one order that the spec allows.
func (l *loader) do(v cue.Value) []Effect {
	entries := l.entries(v, "do")
	effects, after := make([]Effect, len(entries)), make([][]int, len(entries))
	seen := shape{named: []member{}}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.name
	}
	for i, e := range entries {
		o := l.object(e.value, "#Effect", "effect "+e.name)
		name, result := l.effect(e.value, o)
		effects[i] = Effect{Name: e.name, Effect: name, Guarded: o.has("when"), Once: l.flag(o, "once")}
		seen.named = append(seen.named, member{name: e.name, shape: result})
		for _, other := range l.texts(o, "after") {
			if j := slices.Index(names, other); j >= 0 {
				after[i] = append(after[i], j)
			} else {
				l.errs.add(l.valuePos(o.get("after")), choices(other, names), "unknown effect %q in after", other)
			}
		}
	}
	if v.Exists() {
		l.place(v, seen)
	}
	for i := range entries {
		for j := range entries {
			if l.writtenBefore(entries[j].value, entries[i].value) && !waitsFor(after, j, i) {
				after[i] = append(after[i], j)
			}
		}
	}

	var order []Effect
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
			l.errs.add(l.labelPos(v), "", "these effects wait for each other through after")
			return effects
		case 1:
			done[ready[0]] = true
			order = append(order, effects[ready[0]])
		default:
			l.errs.add(l.labelPos(entries[ready[1]].value), "write them in one do: {…}, or give one an after",
				"the order of effects %q and %q is ambiguous", names[ready[0]], names[ready[1]])
			return effects
		}
	}
	return order
}

// writtenBefore reports whether a stands before b in one struct literal.
func (l *loader) writtenBefore(a, b cue.Value) bool {
	for _, fa := range l.origins(a) {
		for _, fb := range l.origins(b) {
			_, inLiteral := l.parent[fa].(*ast.StructLit)
			if inLiteral && l.parent[fa] == l.parent[fb] && labelName(fa) != "" && labelName(fb) != "" && fa.Pos().Offset() < fb.Pos().Offset() {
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
