package eval

import (
	"encoding/json"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/shape"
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
		return nil, fault.New(pos, "", "set takes fields of vars, or a list of {path, value}")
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
			return nil, fault.New(pos, "", "cannot set vars.%s: %v", name, err)
		}
		if string(value) != string(vars.Get(name)) && !slices.Contains(touched, name) {
			touched = append(touched, name)
		}
		vars = vars.With(name, value)
	}
	changed := vars.JSON()
	if len(changed) > maxVarsSize {
		return nil, fault.New(pos, "keep large text in files, and their paths in vars", "vars would be larger than the limit of %d MiB", maxVarsSize>>20)
	}
	if touched == nil {
		return changed, nil
	}
	f = Facts{Input: f.Input, Vars: changed, Run: f.Run}
	if err := s.checkVars(f, touched); err != nil {
		return nil, fault.Within(err, pos, "set does not fit")
	}
	return changed, s.assert(f, nil)
}

var checkVars = define("vars", func(s *Spec, f Facts) (struct{}, error) {
	vars, err := data.Parse(f.Vars)
	if err == nil {
		err = s.checkVars(f, keys(vars))
	}
	return struct{}{}, err
})

// CheckVars reports the fields of f.Vars that do not fit the spec's schema.
func (s *Spec) CheckVars(f Facts) error {
	_, err := checkVars(s, f)
	return err
}

func keys(o data.Object) (names []string) {
	for _, m := range o {
		names = append(names, m.Key)
	}
	return names
}

// checkVars looks only at the named fields of f.Vars, unless they are linked with others.
func (s *Spec) checkVars(f Facts, names []string) error {
	vars, err := data.Parse(f.Vars)
	if err != nil {
		return err
	}
	f.Locals = nil
	known := f
	if !s.checks.LinkedVars && s.lenient != nil {
		known.Vars = nil // the schema does not read them, and they may be large
	}
	values, err := s.pickWith(s.facts(known), []string{"$vars"})
	if err != nil {
		return err
	}
	var errs fault.List
	schema := shape.Of(values[0])
	for _, name := range names {
		field, ok := schema.Field(name)
		if !ok {
			errs.Add("", fault.Choices(name, schema.Names()), "unknown field %q in vars", name)
			continue
		}
		value := vars.Get(name)
		errs = append(errs, field.CheckKeys(value, "vars."+name)...)
		declared := values[0].LookupPath(cue.MakePath(cue.Str(name).Optional()))
		// A value has a field as its source only if nothing else constrains it.
		if only, ok := declared.Source().(*ast.Field); s.checks.LinkedVars || ok && takesAny(only.Value, shape.JSONKind(value)) {
			continue // unifying would refuse nothing, and is slow for a large value; or it is done below
		}
		expr, err := cuex.JSONExpr(value)
		if err != nil {
			return err
		}
		if declared.Exists() {
			shape.Misfits(declared.Unify(s.session.Context.BuildExpr(expr)), "vars."+name, &errs)
		}
	}
	if errs == nil && s.checks.LinkedVars {
		_, err = s.unifyVars(f)
		return err
	}
	return errs.Err()
}

// unifyVars gives all of f.Vars unified with their schema.
func (s *Spec) unifyVars(f Facts) (json.RawMessage, error) {
	filled, err := s.pickWith(append(s.facts(f), program.Fact{Path: []string{"$vars"}, JSON: f.Vars}), []string{"$vars"})
	if err != nil {
		return nil, err
	}
	return shape.Complete(filled[0], "vars")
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
