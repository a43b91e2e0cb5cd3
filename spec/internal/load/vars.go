package load

import (
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
	"github.com/machine/machine/spec/internal/syntax"
)

func (l *loader) checkVars(vars cue.Value) {
	l.checkSchema(vars, "vars")
	l.checks.LinkedVars = l.linked(vars)
	for _, e := range fieldsOf(vars) {
		if shape.NeedsValue(e.value) && !l.mayVary(e.value) {
			l.errs.Add(l.LabelPos(e.value), `give it a default, as in *0 | int, or make it optional with ?`, "vars.%s has no first value", e.name)
		}
	}
}

func (l *loader) checkSet(v cue.Value) {
	vars := l.shapes["vars"]
	for _, change := range cuex.Elements(v) {
		l.arguments(change, l.definition("#Change"), "set", l.LabelPos(v))
		s := vars
		for _, step := range cuex.Elements(cuex.Child(change, "path")) {
			name, err := step.String()
			if err != nil {
				s = s.Elem()
			} else if field, ok := s.Field(name); ok {
				s = field
			} else {
				l.errs.Add(cuex.Position(step.Pos()), fault.Choices(name, s.Names()), "unknown field %q in vars", name)
				s = shape.Shape{}
			}
		}
		if l.mode >= Strict {
			l.checkKind(cuex.Child(change, "value"), s, "the value of set")
		}
	}
	if len(cuex.Elements(v)) > 0 {
		return
	}
	for _, e := range fieldsOf(v) {
		s, ok := vars.Field(e.name)
		if !ok {
			l.errs.Add(l.LabelPos(e.value), fault.Choices(e.name, vars.Names()), "unknown field %q in vars", e.name)
			continue
		}
		l.conform(e.value, s, "vars."+e.name)
		if len(s.Alts) != 1 {
			continue
		}
		declared := s.Alts[0]
		if _, hasDefault := declared.Default(); declared.IsConcrete() && declared.Err() == nil && !hasDefault && declared.Kind() != cue.StructKind {
			l.errs.Add(l.LabelPos(declared), "give it a default and a type, as in *0 | int", "vars.%s is a constant, but a branch sets it", e.name)
		}
	}
}

// linked reports whether the schema of one var may read another, so that they must be checked together.
func (l *loader) linked(vars cue.Value) bool {
	own := map[*ast.Field]bool{}
	for it, err := vars.Fields(cue.Optional(true), cue.Hidden(true)); err == nil && it.Next(); {
		for _, f := range l.Origins(it.Value()) {
			own[f] = true
		}
	}
	readsVar := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok || !syntax.IsReference(id, l.Parent[id]) {
			return false
		}
		name, supplied := l.SuppliedName(id)
		return supplied && name == "vars" || slices.ContainsFunc(l.Declarations(id), func(f *ast.Field) bool { return own[f] })
	}
	return slices.ContainsFunc(l.Top[syntax.TopKey("", "$vars")], func(f *ast.Field) bool { return l.Reaches(f.Value, readsVar) })
}
