package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/shape"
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
	if !v.Exists() {
		return nil
	}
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
	for _, f := range l.Origins(v) {
		if c := l.varyingComprehension(f.Value); c != nil {
			l.errs.Add(cuex.Position(c.Pos()), "use when instead", "the structure of %s depends on run data", what)
			return false
		}
	}
	has := kind == cue.StructKind && len(fieldsOf(v)) > 0 || kind == cue.ListKind && len(cuex.Elements(v)) > 0
	switch got := v.IncompleteKind(); {
	case got == kind && v.Err() == nil:
		return true
	case has && (v.Validate() != nil || v.Err() == nil):
		return true // one of its parts is in error, and is reported there if that matters
	case v.Validate() != nil:
		l.errs = append(l.errs, cuex.FromCUE(v.Validate(), l.ValuePos(v), what)...)
	case v.Err() != nil || got == cue.TopKind:
		l.errs.Add(l.ValuePos(v), "it may depend on settings only", "the structure of %s depends on run data or on a missing field: %s", what, cuex.FromCUE(v.Validate(cue.Concrete(true)), "", "")[0].Message)
	default:
		l.errs.Add(l.ValuePos(v), usualForm(what), "%s must be %s", what, map[cue.Kind]string{cue.StructKind: "a struct", cue.ListKind: "a list"}[kind])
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
		if definition == "#Lifecycle" && (strings.HasPrefix(e.name, "$") || slices.Contains(program.Supplied, e.name)) {
			return true
		}
		i := slices.IndexFunc(members, func(m shape.Member) bool { return m.Name == e.name })
		switch {
		case e.name == "out" && i < 0:
			l.errs.Add(l.LabelPos(e.value), "", "out is what the effect gives: no spec may fill it in")
		case i < 0:
			misspelt = true
			hint := cmp.Or(l.rightPlace(e.name, definition), fault.Suggest(e.name, l.definition(definition).Names()), "a helper's name starts with _")
			l.errs.Add(l.LabelPos(e.value), hint, "unknown field %q in %s", e.name, what)
		default:
			return !l.checkKind(e.value, members[i].Shape, e.name)
		}
		return true
	})
	for _, m := range members {
		if m.Required && !misspelt && !cuex.Child(v, m.Name).Exists() {
			pos := l.LabelPos(v)
			if definition == "#Lifecycle" {
				pos = l.Src.Files[0].Name + ":1:1"
			}
			l.errs.Add(pos, usualForm(m.Name), "%s has no %s", what, m.Name)
		}
	}
	return o
}

// rightPlace says where a field belongs that is often written in the given definition, or returns "".
func (l *loader) rightPlace(field, definition string) string {
	block := definition == "#Handler" || definition == "#State"
	switch ofBranch := slices.Contains(l.definition("#Branch").Names(), field); {
	case block && field == "then":
		return "then belongs to an effect; the branches of a state or an event are its next"
	case block && field == "to":
		return usualForm("next")
	case block && ofBranch && field != "when":
		return field + ` belongs to a branch: write next: [{to: "STATE", …}]`
	case definition == "#Effect" && (ofBranch || field == "next"):
		return "an effect's branches are its then: " + usualForm("then")
	}
	return ""
}

func (l *loader) checkKind(v cue.Value, s shape.Shape, what string) bool {
	got, want := v.IncompleteKind(), s.Kind()
	misfit := func(got cue.Kind) {
		hint := usualForm(what)
		if what == "when" && got != cue.StringKind {
			hint = "compare it with something"
		} else if origins := l.Origins(v); len(origins) > 0 && got == cue.StructKind && want&cue.StringKind != 0 {
			if name, bare := origins[0].Value.(*ast.Ident); bare {
				hint = fmt.Sprintf("a name goes in quotes: %q", name.Name)
			}
		}
		l.errs.Add(l.ValuePos(v), hint, "%s must be %s, not %s", what, shape.Describe(want), shape.Describe(got))
	}
	if got != cue.BottomKind && got&want == 0 {
		misfit(got)
		return false
	}
	if got == cue.BottomKind || got == cue.TopKind { // it waits for run data, whose kind the schemas give
		l.later = append(l.later, func() {
			if got := l.writtenKind(v); got&widen(want) == 0 {
				misfit(got)
			}
		})
	}
	return true
}

// fixed checks that v is known at load.
func (l *loader) fixed(v cue.Value, what string) bool {
	err := v.Validate(cue.Concrete(true))
	switch varies := slices.ContainsFunc(l.Origins(v), func(f *ast.Field) bool { return l.readsRun(f.Value, false) }); {
	case varies:
		l.errs.Add(l.ValuePos(v), "it may depend on settings only; choose between branches with when", "%s depends on run data", what)
	case err != nil:
		l.errs = append(l.errs, cuex.FromCUE(err, l.ValuePos(v), what+" must be known at load")...)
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
		l.errs.Add(l.ValuePos(v), "", "%s must be a name or a list of names", field)
	}
	return list
}

// checkValue reports an expression that fails whatever the run's data.
func (l *loader) checkValue(v cue.Value, what string) {
	if !v.Exists() {
		return
	}
	l.checkCircular(v, what)
	if err := v.Validate(); err != nil && !l.mayVary(v) {
		l.errs = append(l.errs, cuex.FromCUE(err, l.ValuePos(v), what)...)
	}
}

func (l *loader) mayVary(v cue.Value) bool {
	return slices.ContainsFunc(l.Origins(v), func(f *ast.Field) bool { return l.readsRun(f.Value, true) })
}

func (l *loader) checkSchema(v cue.Value, what string) {
	for _, e := range fieldsOf(v) {
		l.checkValue(e.value, what+"."+e.name)
	}
}

// conform reports the names and kinds in v that s does not admit.
func (l *loader) conform(v cue.Value, s shape.Shape, at string) {
	if s.Kind() == cue.TopKind || !l.checkKind(v, s, at) {
		return
	}
	if elements := cuex.Elements(v); len(elements) > 0 {
		each := s.Elem()
		for i, e := range elements {
			l.conform(e, each, fmt.Sprintf("%s[%d]", at, i))
		}
	}
	for _, e := range fieldsOf(v) {
		if field, ok := s.Field(e.name); ok {
			l.conform(e.value, field, at+"."+e.name)
		} else {
			l.errs.Add(l.LabelPos(e.value), fault.Choices(e.name, s.Names()), "unknown field %q in %s", e.name, at)
		}
	}
}

// arguments is conform for a value that must also be whole.
func (l *loader) arguments(v cue.Value, s shape.Shape, at, pos string) {
	before := len(l.errs)
	if v.Exists() {
		l.conform(v, s, at)
		if v.Err() != nil || v.IncompleteKind() != cue.StructKind || len(l.errs) > before {
			return
		}
		// A condition on run data may still add a field.
		if slices.ContainsFunc(l.Origins(v), func(f *ast.Field) bool { return l.varyingComprehension(f.Value) != nil }) {
			return
		}
	}
	for _, m := range s.Members() {
		if m.Required && !cuex.Child(v, m.Name).Exists() {
			l.errs.Add(pos, "", "%s needs %s", at, m.Name)
		}
	}
}

// usualForm shows how to write a part of a spec that is often written otherwise, or returns "".
func usualForm(what string) string {
	switch kind, _, _ := strings.Cut(strings.TrimPrefix(what, "a "), " "); kind {
	case "branch":
		return `write {to: "STATE"}`
	case "next", "event":
		return `write next: "STATE", or next: [{to: "STATE"}]`
	case "then":
		return `write then: [{when: CONDITION, to: "STATE"}]`
	case "timeout":
		return `write a duration such as "90s" or "10m"`
	case "when":
		return "write the condition without quotes"
	case "gate", "ask", "reject":
		return `write gate: {ask: "QUESTION", reject: "STATE"}`
	case "bind":
		return `write bind: effect: "EFFECT"`
	case "exec.argv":
		return `write ["PROGRAM", "ARG"], or ["sh", "-c", "LINE"] for a shell line`
	}
	return ""
}
