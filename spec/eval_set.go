package spec

import (
	"encoding/json"
	"slices"

	"cuelang.org/go/cue"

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
		expr, err := jsonExpr(fit.value(field, vars.Get(name), "vars."+name, 0))
		if err != nil {
			return err
		}
		declared := values[0].LookupPath(cue.MakePath(cue.Str(name).Optional()))
		if declared.Exists() {
			misfits(declared.Unify(s.ctx.BuildExpr(expr)), "vars."+name, &fit.errs)
		}
	}
	return fit.errs.orNil()
}
