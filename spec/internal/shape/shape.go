// Package shape reads a CUE schema as closed, and fits JSON to it.
package shape

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// A Shape is a schema read as closed: the kinds and names that it admits.
// The zero Shape admits anything.
type Shape struct {
	Alts  []cue.Value // the schema's alternatives
	Named []Member    // further fields, for a struct that no schema describes
}

// A Member is a field that a Shape admits.
type Member struct {
	Name     string
	Shape    Shape
	Required bool // a value must be given: it is neither optional nor defaulted
}

// Of gives the shape of a schema.
func Of(v cue.Value) Shape {
	if !v.Exists() {
		return Shape{}
	}
	if v.IncompleteKind()&(cue.StructKind|cue.ListKind) != 0 {
		if op, alts := v.Eval().Expr(); op == cue.OrOp {
			return Shape{Alts: alts}
		} else if _, hasDefault := v.Default(); hasDefault && len(alts) == 1 && v.IncompleteKind() == cue.StructKind {
			// CUE has dropped a default that the other alternative subsumes.
			return Shape{Alts: alts}
		} else if it, err := v.Fields(cue.Optional(true), cue.Patterns(true)); err == nil && !it.Next() {
			// CUE evaluates *{} | {[string]: T} and *{} | {...} to a plain {}.
			if op, written := v.Expr(); op == cue.OrOp || op == cue.NoOp && len(written) == 1 {
				return Shape{Alts: written}
			}
		}
	}
	return Shape{Alts: []cue.Value{v}}
}

// Kind is every kind that s admits.
func (s Shape) Kind() cue.Kind {
	var k cue.Kind
	if s.Named != nil {
		k = cue.StructKind
	}
	for _, v := range s.Alts {
		own := v.IncompleteKind()
		if own == cue.BottomKind { // it depends on run data
			return cue.TopKind
		}
		k |= own
	}
	if k == 0 {
		return cue.TopKind
	}
	return k
}

// Members lists the fields that s names.
func (s Shape) Members() []Member {
	list := slices.Clone(s.Named)
	for _, v := range s.Alts {
		it, err := v.Fields(cue.Optional(true))
		for err == nil && it.Next() {
			if it.Selector().LabelType() != cue.StringLabel {
				continue
			}
			name, value := it.Selector().Unquoted(), it.Value()
			if i := slices.IndexFunc(list, func(m Member) bool { return m.Name == name }); i >= 0 {
				list[i].Shape.Alts = append(list[i].Shape.Alts, Of(value).Alts...)
				continue
			}
			required := len(s.Alts) == 1 && !it.IsOptional() &&
				(it.Selector().ConstraintType() == cue.RequiredConstraint || NeedsValue(value))
			list = append(list, Member{name, Of(value), required})
		}
	}
	return list
}

// NeedsValue reports whether v has neither a value nor a way to compute one.
func NeedsValue(v cue.Value) bool {
	v, _ = v.Default()
	if v.IncompleteKind() == cue.StructKind {
		return slices.ContainsFunc(Of(v).Members(), func(m Member) bool { return m.Required })
	}
	return v.Err() == nil && !v.IsConcrete()
}

// Names lists the names of the Members.
func (s Shape) Names() []string {
	var names []string
	for _, m := range s.Members() {
		names = append(names, m.Name)
	}
	return names
}

// Field gives the shape of the named field, if s admits one.
func (s Shape) Field(name string) (Shape, bool) {
	for _, m := range s.Named {
		if m.Name == name {
			return m.Shape, true
		}
	}
	var found Shape
	for _, v := range s.Alts {
		if f := v.LookupPath(cue.MakePath(cue.Str(name).Optional())); f.Exists() {
			found.Alts = append(found.Alts, Of(f).Alts...)
		}
	}
	if found.Alts != nil {
		return found, true
	}
	return Shape{}, s.open()
}

// open reports whether s admits names that it does not list.
func (s Shape) open() bool {
	return s.Kind() == cue.TopKind || slices.ContainsFunc(s.Alts, hasEllipsis)
}

func hasEllipsis(v cue.Value) bool {
	if v.IncompleteKind() != cue.StructKind {
		return false
	}
	// The evaluator keeps no trace of "..." outside a definition; its syntax does.
	lit, ok := v.Syntax(cue.InlineImports(true), cue.Definitions(false), cue.Attributes(false)).(*ast.StructLit)
	if ok && slices.ContainsFunc(lit.Elts, func(d ast.Decl) bool { _, is := d.(*ast.Ellipsis); return is }) {
		return true
	}
	return v.LookupPath(cue.MakePath(cue.AnyString)).Exists()
}

// Elem gives the shape of a list's elements or of a map's values.
func (s Shape) Elem() Shape {
	var found Shape
	for _, v := range s.Alts {
		for _, sel := range []cue.Selector{cue.AnyIndex, cue.AnyString} {
			if e := v.LookupPath(cue.MakePath(sel)); e.Exists() {
				found.Alts = append(found.Alts, Of(e).Alts...)
			}
		}
	}
	return found
}

// Usage shows the arguments that s needs, such as "note=…", and those that it may take.
func (s Shape) Usage(prefix string) (required, optional []string) {
	for _, m := range s.Members() {
		switch {
		case !m.Required:
			optional = append(optional, prefix+m.Name)
		case m.Shape.Kind() == cue.StructKind && strings.Count(prefix, ".") < 2 && len(m.Shape.Members()) > 0:
			r, o := m.Shape.Usage(prefix + m.Name + ".")
			required, optional = append(required, r...), append(optional, o...)
		default:
			required = append(required, prefix+m.Name)
		}
	}
	return required, optional
}
