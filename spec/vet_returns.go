package spec

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// checkReturns holds what is known at load of a state's return against the format.
// A return whose outcome depends on the run must be able to fit at least one.
func (l *loader) checkReturns(f *Format, format cue.Value, state string, returns cue.Value) {
	outcomes, key := f.Outcomes, child(returns, f.Key)
	var closest Errors
	if name, err := key.String(); err == nil && !l.mayVary(key) {
		if outcomes = []string{name}; !slices.Contains(f.Outcomes, name) {
			outcomes = nil
			closest.add(l.valuePos(key), Suggest(name, f.Outcomes), "%s cannot be %q: it is one of %s", f.Key, name, strings.Join(f.Outcomes, ", "))
		}
	}
	for i, outcome := range outcomes {
		schema := child(child(format, "outcomes"), outcome)
		if common := child(format, "common"); common.Exists() {
			schema = schema.Unify(common)
		}
		if errs := l.returnMisfits(returns, shapeOf(schema), f.Key, outcome); i == 0 || len(errs) < len(closest) {
			closest = errs
		}
	}
	for _, e := range closest {
		l.errs.add(e.Pos, e.Hint, "the returns of state %s do not fit the format: %s", state, e.Message)
	}
}

func (l *loader) returnMisfits(returns cue.Value, allowed shape, key, outcome string) (errs Errors) {
	fields := fieldsOf(returns)
	for _, e := range fields {
		want, ok := allowed.field(e.name)
		switch {
		case e.name == key || !slices.ContainsFunc(l.origins(e.value), l.unconditional):
		case !ok:
			errs.add(l.labelPos(e.value), Suggest(e.name, allowed.names()), "%s is forbidden with %s: %s", e.name, key, outcome)
		case len(want.alts) == 1 && !l.mayVary(e.value):
			for _, misfit := range l.constantMisfits(e, want) {
				errs.add(l.valuePos(e.value), misfit.Hint, "%s", misfit.Message)
			}
		}
	}
	if returns.Err() != nil || returns.IncompleteKind() != cue.StructKind || slices.ContainsFunc(l.origins(returns), mayGrow) {
		return errs
	}
	for _, m := range append(allowed.members(), member{name: key, required: true}) {
		if m.required && !fields.has(m.name) {
			errs.add(l.labelPos(returns), "", "%s is missing", m.name)
		}
	}
	return errs
}

// constantMisfits checks a field's value as [Spec.CheckReturn] would.
func (l *loader) constantMisfits(e entry, want shape) Errors {
	raw, err := e.value.MarshalJSON()
	if err != nil {
		return nil
	}
	var f fitter
	if expr, err := jsonExpr(f.value(want, raw, e.name, 0)); err == nil && f.errs == nil {
		misfits(want.alts[0].Unify(l.prog.ctx.BuildExpr(expr)), e.name, &f.errs)
	}
	return f.errs
}

// unconditional reports whether f stands in its struct whatever the run's data.
func (l *loader) unconditional(f *ast.Field) bool {
	_, generated := l.parent[l.parent[f]].(*ast.Comprehension)
	return !generated
}

// mayGrow reports whether f's value could have fields other than those written in it.
func mayGrow(f *ast.Field) bool {
	lit, ok := f.Value.(*ast.StructLit)
	return !ok || slices.ContainsFunc(lit.Elts, func(d ast.Decl) bool {
		field, ok := d.(*ast.Field)
		return !ok || labelName(field) == ""
	})
}
