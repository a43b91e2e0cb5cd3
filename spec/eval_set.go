package spec

import (
	"encoding/json"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/data"
)

const maxVarsSize = 6 << 20

// apply gives the vars that a set leads to.
func (s *Spec) apply(set cue.Value, f Facts, pos string) (json.RawMessage, error) {
	raw, err := encode(set, pos, "set")
	if err != nil {
		return nil, err
	}
	type change struct {
		Path  []json.RawMessage
		Value json.RawMessage
	}
	var changes []change
	if fields, err := data.Parse(raw); err == nil {
		for _, m := range fields {
			changes = append(changes, change{[]json.RawMessage{data.String(m.Key)}, m.Value})
		}
	} else if json.Unmarshal(raw, &changes) != nil || slices.ContainsFunc(changes, func(c change) bool { return len(c.Path) == 0 || c.Value == nil }) {
		return nil, fault(pos, "", "set takes fields of vars, or a list of {path, value}")
	}
	vars, err := data.Parse(f.Vars)
	if err != nil {
		return nil, err
	}
	var touched []string
	for _, c := range changes {
		name := data.Text(c.Path[0])
		value, err := data.Set(vars.Get(name), c.Path[1:], c.Value)
		if err != nil {
			return nil, fault(pos, "", "cannot set vars.%s: %v", name, err)
		}
		if string(value) != string(vars.Get(name)) && !slices.Contains(touched, name) {
			touched = append(touched, name)
		}
		vars = vars.With(name, value)
	}
	changed := vars.JSON()
	if len(changed) > maxVarsSize {
		return nil, fault(pos, "keep large text in files, and their paths in vars", "vars would be larger than the limit of %d MiB", maxVarsSize>>20)
	}
	if err := s.checkVars(vars, touched, f); err != nil {
		return nil, within(err, pos, "set does not fit")
	}
	return changed, nil
}

// CheckVars reports the fields of f.Vars that do not fit the spec's schema.
func (s *Spec) CheckVars(f Facts) error {
	vars, err := data.Parse(f.Vars)
	if err != nil {
		return err
	}
	var names []string
	for _, m := range vars {
		names = append(names, m.Key)
	}
	return s.checkVars(vars, names, f)
}

func (s *Spec) checkVars(vars data.Object, names []string, f Facts) error {
	if len(names) == 0 {
		return nil
	}
	values, err := s.pick(Facts{Input: f.Input, Vars: f.Vars, Run: f.Run}, []string{"$vars"})
	if err != nil {
		return err
	}
	schema, fit := shapeOf(values[0]), fitter{typed: true}
	for _, name := range names {
		field, ok := schema.field(name)
		if !ok {
			fit.errs.add("", choices(name, schema.names()), "unknown field %q in vars", name)
			continue
		}
		value := fit.value(field, vars.Get(name), "vars."+name, 0)
		declared := values[0].LookupPath(cue.MakePath(cue.Str(name).Optional()))
		// A value has a field as its source only if nothing else constrains it.
		if only, ok := declared.Source().(*ast.Field); ok && takesAny(only.Value, jsonKind(value)) {
			continue // unifying would refuse nothing, and is slow for a large value
		}
		expr, err := jsonExpr(value)
		if err != nil {
			return err
		}
		if declared.Exists() {
			misfits(declared.Unify(s.ctx.BuildExpr(expr)), "vars."+name, &fit.errs)
		}
	}
	return fit.errs.orNil()
}

// takesAny reports whether schema, or an alternative of it, is a bare {...} or [...] of the given kind.
// It reads the source, since an evaluated alternative hides its validators.
func takesAny(schema ast.Expr, kind cue.Kind) bool {
	var only ast.Node
	switch x := schema.(type) {
	case *ast.BinaryExpr:
		return x.Op == token.OR && (takesAny(x.X, kind) || takesAny(x.Y, kind))
	case *ast.StructLit:
		if kind == cue.StructKind && len(x.Elts) == 1 {
			only = x.Elts[0]
		}
	case *ast.ListLit:
		if kind == cue.ListKind && len(x.Elts) == 1 {
			only = x.Elts[0]
		}
	}
	rest, ok := only.(*ast.Ellipsis)
	return ok && rest.Type == nil
}
