package load

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

// checkReturns holds what is known at load of a state's return against the format.
// A return whose outcome depends on the run must be able to fit at least one.
func (l *loader) checkReturns(f *graph.Format, format cue.Value, state string, returns cue.Value) {
	outcomes, key := f.Outcomes, cuex.Child(returns, f.Key)
	var closest fault.List
	if name, err := key.String(); err == nil && !l.mayVary(key) {
		if outcomes = []string{name}; !slices.Contains(f.Outcomes, name) {
			outcomes = nil
			closest.Add(l.ValuePos(key), fault.Suggest(name, f.Outcomes), "%s cannot be %q: it is one of %s", f.Key, name, strings.Join(f.Outcomes, ", "))
		}
	}
	for i, outcome := range outcomes {
		schema := cuex.Child(cuex.Child(format, "outcomes"), outcome)
		if common := cuex.Child(format, "common"); common.Exists() {
			schema = schema.Unify(common)
		}
		if errs := l.returnMisfits(returns, shape.Of(schema), f.Key, outcome); i == 0 || len(errs) < len(closest) {
			closest = errs
		}
	}
	for _, e := range closest {
		l.errs.Add(e.Pos, e.Hint, "the returns of state %s do not fit the format: %s", state, e.Message)
	}
}

func (l *loader) returnMisfits(returns cue.Value, allowed shape.Shape, key, outcome string) (errs fault.List) {
	fields := fieldsOf(returns)
	for _, e := range fields {
		want, ok := allowed.Field(e.name)
		switch {
		case e.name == key || !slices.ContainsFunc(l.Origins(e.value), l.unconditional):
		case !ok:
			errs.Add(l.LabelPos(e.value), fault.Suggest(e.name, allowed.Names()), "%s is forbidden with %s: %s", e.name, key, outcome)
		case len(want.Alts) == 1 && !l.mayVary(e.value):
			for _, misfit := range l.constantMisfits(e, want) {
				errs.Add(l.ValuePos(e.value), misfit.Hint, "%s", misfit.Message)
			}
		}
	}
	if returns.Err() != nil || returns.IncompleteKind() != cue.StructKind || slices.ContainsFunc(l.Origins(returns), mayGrow) {
		return errs
	}
	for _, m := range append(allowed.Members(), shape.Member{Name: key, Required: true}) {
		if m.Required && !fields.has(m.Name) {
			errs.Add(l.LabelPos(returns), "", "%s is missing", m.Name)
		}
	}
	return errs
}

// constantMisfits checks a field's value as the end of a run would.
func (l *loader) constantMisfits(e entry, want shape.Shape) fault.List {
	raw, err := e.value.MarshalJSON()
	if err != nil {
		return nil
	}
	converted, errs := want.Convert(raw, e.name)
	if expr, err := cuex.JSONExpr(converted); err == nil && errs == nil {
		shape.Misfits(want.Alts[0].Unify(l.prog.Context.BuildExpr(expr)), e.name, &errs)
	}
	return errs
}

// unconditional reports whether f stands in its struct whatever the run's data.
func (l *loader) unconditional(f *ast.Field) bool {
	_, generated := l.Parent[l.Parent[f]].(*ast.Comprehension)
	return !generated
}

// mayGrow reports whether f's value could have fields other than those written in it.
func mayGrow(f *ast.Field) bool {
	lit, ok := f.Value.(*ast.StructLit)
	return !ok || slices.ContainsFunc(lit.Elts, func(d ast.Decl) bool {
		field, ok := d.(*ast.Field)
		return !ok || cuex.LabelName(field) == ""
	})
}
