// Package cuex holds small helpers for CUE's values, syntax and errors.
package cuex

import (
	"iter"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// DeclBody is the struct that a comprehension or an embedding adds to its parent.
func DeclBody(d ast.Decl) *ast.StructLit {
	var body ast.Expr
	switch d := d.(type) {
	case *ast.Comprehension:
		body = d.Value
	case *ast.EmbedDecl:
		body = d.Expr
	}
	lit, _ := body.(*ast.StructLit)
	return lit
}

// LabelName is f's label, or "" if that is computed or a pattern.
func LabelName(f *ast.Field) string {
	name, _, _ := ast.LabelName(f.Label)
	return name
}

// Child is v's regular field of that name.
func Child(v cue.Value, name string) cue.Value {
	return v.LookupPath(cue.MakePath(cue.Str(name)))
}

// Elements lists v's elements even if some are in error, as an untaken branch may be.
func Elements(v cue.Value) []cue.Value {
	var list []cue.Value
	for i := 0; ; i++ {
		e := v.LookupPath(cue.MakePath(cue.Index(i)))
		if !e.Exists() {
			return list
		}
		list = append(list, e)
	}
}

// IsHelper reports whether a label names a hidden field or a definition.
func IsHelper(label ast.Label) bool {
	if alias, ok := label.(*ast.Alias); ok {
		label, _ = alias.Expr.(ast.Label)
	}
	id, ok := label.(*ast.Ident)
	return ok && len(id.Name) > 1 && (id.Name[0] == '_' || id.Name[0] == '#')
}

// Helpers yields the hidden fields and definitions of v.
func Helpers(v cue.Value) iter.Seq2[string, cue.Value] {
	return func(yield func(string, cue.Value) bool) {
		if !v.Exists() {
			return
		}
		for it, err := v.Fields(cue.Hidden(true), cue.Definitions(true)); err == nil && it.Next(); {
			if it.Selector().LabelType() != cue.StringLabel && !yield(it.Selector().String(), it.Value()) {
				return
			}
		}
	}
}
