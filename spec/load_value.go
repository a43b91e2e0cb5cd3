package spec

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// An object is a struct's regular fields.
type object []entry

type entry struct {
	name  string
	value cue.Value
}

func (o object) has(name string) bool {
	return slices.ContainsFunc(o, func(e entry) bool { return e.name == name })
}

func (o object) get(name string) cue.Value {
	for _, e := range o {
		if e.name == name {
			return e.value
		}
	}
	return cue.Value{}
}

// fieldsOf lists v's fields even if some are in error.
func fieldsOf(v cue.Value) object {
	var o object
	for it, err := v.Fields(cue.Hidden(true)); err == nil && it.Next(); {
		if it.Selector().LabelType() == cue.StringLabel {
			o = append(o, entry{it.Selector().Unquoted(), it.Value()})
		}
	}
	return o
}

func isStruct(v cue.Value) bool {
	return v.Exists() && (v.IncompleteKind() == cue.StructKind || len(fieldsOf(v)) > 0)
}

// structural checks that v, a struct or list that shapes the graph, is the same in every run.
func (l *loader) structural(v cue.Value, what string, kind cue.Kind) bool {
	for _, f := range l.origins(v) {
		if c := l.varyingComprehension(f.Value); c != nil {
			l.errs.add(position(c.Pos()), "use when instead", "the structure of %s depends on run data", what)
			return false
		}
	}
	has := kind == cue.StructKind && len(fieldsOf(v)) > 0 || kind == cue.ListKind && len(elements(v)) > 0
	switch got := v.IncompleteKind(); {
	case got == kind && v.Err() == nil:
		return true
	case has && (v.Validate() != nil || v.Err() == nil):
		return true // one of its parts is in error, and is reported there if that matters
	case v.Validate() != nil:
		l.errs = append(l.errs, fromCUE(v.Validate(), l.valuePos(v), what)...)
	case v.Err() != nil || got == cue.TopKind:
		l.errs.add(l.valuePos(v), "it may depend on settings only", "the structure of %s depends on run data or on a missing field: %s", what, fromCUE(v.Validate(cue.Concrete(true)), "", "")[0].Message)
	default:
		l.errs.add(l.valuePos(v), usualForm(what), "%s must be %s", what, map[cue.Kind]string{cue.StructKind: "a struct", cue.ListKind: "a list"}[kind])
	}
	return false
}

// entries reads a struct whose names the spec chooses.
func (l *loader) entries(v cue.Value, what string) object {
	if !v.Exists() || !l.structural(v, what, cue.StructKind) {
		return nil
	}
	return fieldsOf(v)
}

// object reads a struct whose names and kinds the schema's definition gives.
func (l *loader) object(v cue.Value, definition, what string) object {
	if !l.structural(v, what, cue.StructKind) {
		return nil
	}
	members, misspelt := l.members(definition), false
	o := slices.DeleteFunc(fieldsOf(v), func(e entry) bool {
		if definition == "#Lifecycle" && (strings.HasPrefix(e.name, "$") || slices.Contains(supplied, e.name)) {
			return true
		}
		i := slices.IndexFunc(members, func(m member) bool { return m.name == e.name })
		switch {
		case e.name == "out" && i < 0:
			l.errs.add(l.labelPos(e.value), "", "out is what the effect gives: no spec may fill it in")
		case i < 0:
			misspelt = true
			hint := Suggest(e.name, l.definition(definition).names())
			if definition == "#Handler" && slices.Contains(l.definition("#Branch").names(), e.name) {
				hint = usualForm("next")
			} else if hint == "" {
				hint = "a helper's name starts with _"
			}
			l.errs.add(l.labelPos(e.value), hint, "unknown field %q in %s", e.name, what)
		default:
			return !l.checkKind(e.value, members[i].shape, e.name)
		}
		return true
	})
	for _, m := range members {
		if m.required && !misspelt && !child(v, m.name).Exists() {
			pos := l.labelPos(v)
			if definition == "#Lifecycle" {
				pos = l.src.Files[0].Name + ":1:1"
			}
			l.errs.add(pos, usualForm(m.name), "%s has no %s", what, m.name)
		}
	}
	return o
}

// members lists a definition's fields, working them out once.
func (l *loader) members(definition string) []member {
	if _, ok := l.shapes[definition]; !ok {
		l.shapes[definition] = shape{named: l.definition(definition).members()}
	}
	return l.shapes[definition].named
}

func (l *loader) checkKind(v cue.Value, s shape, what string) bool {
	got, want := v.IncompleteKind(), s.kind()
	if got == cue.BottomKind || got&want != 0 {
		return true
	}
	l.errs.add(l.valuePos(v), usualForm(what), "%s must be %s, not %s", what, describe(want), describe(got))
	return false
}

// fixed checks that v is known at load.
func (l *loader) fixed(v cue.Value, what string) bool {
	err := v.Validate(cue.Concrete(true))
	switch varies := slices.ContainsFunc(l.origins(v), func(f *ast.Field) bool { return l.readsRun(f.Value, false) }); {
	case varies:
		l.errs.add(l.valuePos(v), "it may depend on settings only; choose between branches with when", "%s depends on run data", what)
	case err != nil:
		l.errs = append(l.errs, fromCUE(err, l.valuePos(v), what+" must be known at load")...)
	default:
		return true
	}
	return false
}

func (l *loader) text(o object, field string) string {
	if !o.has(field) || !l.fixed(o.get(field), field) {
		return ""
	}
	s, _ := o.get(field).String() // object has checked its kind
	return s
}

func (l *loader) flag(o object, field string) bool {
	if !o.has(field) || !l.fixed(o.get(field), field) {
		return false
	}
	b, _ := o.get(field).Bool()
	return b
}

// texts reads one name or a list of them.
func (l *loader) texts(o object, field string) []string {
	v := o.get(field)
	if !o.has(field) || !l.fixed(v, field) {
		return nil
	}
	if s, err := v.String(); err == nil {
		return []string{s}
	}
	var list []string
	if v.Decode(&list) != nil {
		l.errs.add(l.valuePos(v), "", "%s must be a name or a list of names", field)
	}
	return list
}

// checkValue reports an expression that fails whatever the run's data.
func (l *loader) checkValue(v cue.Value, what string) {
	if !v.Exists() {
		return
	}
	if err := v.Validate(); err != nil && !l.mayVary(v) {
		l.errs = append(l.errs, fromCUE(err, l.valuePos(v), what)...)
	}
}

func (l *loader) mayVary(v cue.Value) bool {
	return slices.ContainsFunc(l.origins(v), func(f *ast.Field) bool { return l.readsRun(f.Value, true) })
}

func (l *loader) checkSchema(v cue.Value, what string) {
	for _, e := range fieldsOf(v) {
		l.checkValue(e.value, what+"."+e.name)
	}
}

// conform reports the names and kinds in v that s does not admit.
func (l *loader) conform(v cue.Value, s shape, at string) {
	if s.kind() == cue.TopKind || !l.checkKind(v, s, at) {
		return
	}
	for i, e := range elements(v) {
		l.conform(e, s.elem(), fmt.Sprintf("%s[%d]", at, i))
	}
	for _, e := range fieldsOf(v) {
		if field, ok := s.field(e.name); ok {
			l.conform(e.value, field, at+"."+e.name)
		} else {
			l.errs.add(l.labelPos(e.value), choices(e.name, s.names()), "unknown field %q in %s", e.name, at)
		}
	}
}

// arguments is conform for a value that must also be whole.
func (l *loader) arguments(v cue.Value, s shape, at, pos string) {
	before := len(l.errs)
	if v.Exists() {
		l.conform(v, s, at)
		if v.Err() != nil || v.IncompleteKind() != cue.StructKind || len(l.errs) > before {
			return
		}
		// A condition on run data may still add a field.
		if slices.ContainsFunc(l.origins(v), func(f *ast.Field) bool { return l.varyingComprehension(f.Value) != nil }) {
			return
		}
	}
	for _, m := range s.members() {
		if m.required && !child(v, m.name).Exists() {
			l.errs.add(pos, "", "%s needs %s", at, m.name)
		}
	}
}

func (l *loader) checkVars(vars cue.Value) {
	l.checkSchema(vars, "vars")
	for _, e := range fieldsOf(vars) {
		if needsValue(e.value) && !l.mayVary(e.value) {
			l.errs.add(l.labelPos(e.value), `give it a default, as in *0 | int, or make it optional with ?`, "vars.%s has no first value", e.name)
		}
	}
}

func (l *loader) checkSet(v cue.Value) {
	vars := l.shapes["vars"]
	for _, change := range elements(v) {
		l.arguments(change, l.definition("#Change"), "set", l.labelPos(v))
		s := vars
		for _, step := range elements(child(change, "path")) {
			name, err := step.String()
			if err != nil {
				s = s.elem()
			} else if field, ok := s.field(name); ok {
				s = field
			} else {
				l.errs.add(position(step.Pos()), choices(name, s.names()), "unknown field %q in vars", name)
				s = shape{}
			}
		}
	}
	if len(elements(v)) > 0 {
		return
	}
	for _, e := range fieldsOf(v) {
		s, ok := vars.field(e.name)
		if !ok {
			l.errs.add(l.labelPos(e.value), choices(e.name, vars.names()), "unknown field %q in vars", e.name)
			continue
		}
		l.conform(e.value, s, "vars."+e.name)
		if len(s.alts) != 1 {
			continue
		}
		declared := s.alts[0]
		if _, hasDefault := declared.Default(); declared.IsConcrete() && declared.Err() == nil && !hasDefault && declared.Kind() != cue.StructKind {
			l.errs.add(l.labelPos(declared), "give it a default and a type, as in *0 | int", "vars.%s is a constant, but a branch sets it", e.name)
		}
	}
}
