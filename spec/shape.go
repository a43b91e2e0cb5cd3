package spec

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// A shape is a schema read as closed: the kinds and names that it admits.
// The zero shape admits anything.
type shape struct {
	alts  []cue.Value // the schema's alternatives
	named []member    // further fields, for a struct that no schema describes
	loose bool        // other names are admitted too
}

type member struct {
	name     string
	shape    shape
	required bool // a value must be given: it is neither optional nor defaulted
}

func shapeOf(v cue.Value) shape {
	if !v.Exists() {
		return shape{}
	}
	if v.IncompleteKind()&(cue.StructKind|cue.ListKind) != 0 {
		if op, alts := v.Eval().Expr(); op == cue.OrOp {
			return shape{alts: alts}
		} else if _, hasDefault := v.Default(); hasDefault && len(alts) == 1 && v.IncompleteKind() == cue.StructKind {
			// CUE has dropped a default that the other alternative subsumes.
			return shape{alts: alts}
		} else if it, err := v.Fields(cue.Optional(true), cue.Patterns(true)); err == nil && !it.Next() {
			// CUE evaluates *{} | {[string]: T} and *{} | {...} to a plain {}.
			if op, written := v.Expr(); op == cue.OrOp || op == cue.NoOp && len(written) == 1 {
				return shape{alts: written}
			}
		}
	}
	return shape{alts: []cue.Value{v}}
}

func (s shape) kind() cue.Kind {
	var k cue.Kind
	if s.named != nil {
		k = cue.StructKind
	}
	for _, v := range s.alts {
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

func (s shape) members() []member {
	list := slices.Clone(s.named)
	for _, v := range s.alts {
		it, err := v.Fields(cue.Optional(true))
		for err == nil && it.Next() {
			if it.Selector().LabelType() != cue.StringLabel {
				continue
			}
			name, value := it.Selector().Unquoted(), it.Value()
			if i := slices.IndexFunc(list, func(m member) bool { return m.name == name }); i >= 0 {
				list[i].shape.alts = append(list[i].shape.alts, shapeOf(value).alts...)
				continue
			}
			required := len(s.alts) == 1 && !it.IsOptional() &&
				(it.Selector().ConstraintType() == cue.RequiredConstraint || needsValue(value))
			list = append(list, member{name, shapeOf(value), required})
		}
	}
	return list
}

// needsValue reports whether v has neither a value nor a way to compute one.
func needsValue(v cue.Value) bool {
	v, _ = v.Default()
	if v.IncompleteKind() == cue.StructKind {
		return slices.ContainsFunc(shapeOf(v).members(), func(m member) bool { return m.required })
	}
	return v.Err() == nil && !v.IsConcrete()
}

func (s shape) names() []string {
	var names []string
	for _, m := range s.members() {
		names = append(names, m.name)
	}
	return names
}

// field gives the shape of the named field, if s admits one.
func (s shape) field(name string) (shape, bool) {
	for _, m := range s.named {
		if m.name == name {
			return m.shape, true
		}
	}
	var found shape
	for _, v := range s.alts {
		if f := v.LookupPath(cue.MakePath(cue.Str(name).Optional())); f.Exists() {
			found.alts = append(found.alts, shapeOf(f).alts...)
		}
	}
	if found.alts != nil {
		return found, true
	}
	return shape{}, s.open()
}

// open reports whether s admits names that it does not list.
func (s shape) open() bool {
	return s.loose || s.kind() == cue.TopKind || slices.ContainsFunc(s.alts, hasEllipsis)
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

// elem gives the shape of a list's elements or of a map's values.
func (s shape) elem() shape {
	var found shape
	for _, v := range s.alts {
		for _, sel := range []cue.Selector{cue.AnyIndex, cue.AnyString} {
			if e := v.LookupPath(cue.MakePath(sel)); e.Exists() {
				found.alts = append(found.alts, shapeOf(e).alts...)
			}
		}
	}
	return found
}

// usage shows the arguments that s needs, such as "note=…", and those that it may take.
func (s shape) usage(prefix string) (required, optional []string) {
	for _, m := range s.members() {
		switch {
		case !m.required:
			optional = append(optional, prefix+m.name)
		case m.shape.kind() == cue.StructKind && strings.Count(prefix, ".") < 2 && len(m.shape.members()) > 0:
			r, o := m.shape.usage(prefix + m.name + ".")
			required, optional = append(required, r...), append(optional, o...)
		default:
			required = append(required, prefix+m.name)
		}
	}
	return required, optional
}
