package load

import (
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/eval"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/syntax"
)

// A step evaluates only what it reads, so CUE would not notice a violated constraint in
// the rest of a helper. These are noted here, for the step to check.

// findHelpers notes those helpers of owner, which stands at path, that run data could put in conflict.
func (l *loader) findHelpers(owner cue.Value, path []string) {
	for name, v := range cuex.Helpers(owner) {
		origins := l.Origins(v)
		h := eval.Helper{Owner: path, Name: name, Assertion: !l.IsRead(name, origins)}
		if len(origins) == 0 || !h.Assertion && (!constrains(origins) || l.IsTakenWhole(name)) {
			continue
		}
		if slices.ContainsFunc(origins, l.reachesRun) {
			for _, f := range origins {
				h.Lines = append(h.Lines, program.Line(f))
			}
			l.checks.Helpers = append(l.checks.Helpers, h)
		} else if conflicts := cuex.Conflicts(v); conflicts != nil && l.mode >= Strict {
			l.errs.Add(l.LabelPos(v), "", "%s does not hold: %s", name, conflicts[0].Message)
		}
	}
}

// constrains reports whether some fields could conflict in a part that a reader does not look at.
func constrains(fields []*ast.Field) bool {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f *ast.Field) bool {
		id, ok := f.Value.(*ast.Ident)
		return ok && id.Name == "_"
	})
	return len(fields) > 1 || len(fields) == 1 && unifies(fields[0].Value)
}

func unifies(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BottomLit:
		return true
	case *ast.CallExpr:
		id, ok := n.Fun.(*ast.Ident)
		return ok && slices.Contains([]string{"and", "close", "error"}, id.Name)
	case *ast.BinaryExpr:
		return n.Op == token.AND
	case *ast.ParenExpr:
		return unifies(n.X)
	case *ast.Alias:
		return unifies(n.Expr)
	case *ast.EmbedDecl:
		return unifies(n.Expr)
	case *ast.Comprehension:
		return unifies(n.Value)
	case *ast.ListLit:
		return slices.ContainsFunc(n.Elts, func(e ast.Expr) bool { return unifies(e) })
	case *ast.StructLit:
		if len(n.Elts) == 1 {
			if only, ok := n.Elts[0].(*ast.EmbedDecl); ok {
				return unifies(only)
			}
		}
		return overlaps(n.Elts, map[string]bool{})
	}
	return false
}

// overlaps reports whether two of a struct's declarations may meet, or one of them unifies.
func overlaps(decls []ast.Decl, labels map[string]bool) bool {
	return slices.ContainsFunc(decls, func(d ast.Decl) bool {
		switch d := d.(type) {
		case *ast.EmbedDecl:
			return true
		case *ast.Comprehension:
			body := cuex.DeclBody(d)
			return body == nil || overlaps(body.Elts, labels)
		case *ast.Field:
			_, pattern := d.Label.(*ast.ListLit)
			name := cuex.LabelName(d)
			repeated := name != "" && labels[name]
			labels[name] = true
			return pattern || repeated || unifies(d.Value)
		}
		return false
	})
}

// findSchemaHelpers notes the supplied names whose schemas hold a helper that is selected somewhere.
// A run stores their values as JSON, which has none.
func (l *loader) findSchemaHelpers() {
	for _, name := range []string{"input", "vars", "settings"} {
		if slices.ContainsFunc(l.Top[syntax.TopKey("", "$"+name)], l.holdsSelectedHelper) {
			l.checks.WithHelpers = append(l.checks.WithHelpers, name)
		}
	}
}

func (l *loader) holdsSelectedHelper(schema *ast.Field) bool {
	return l.Reaches(schema.Value, func(n ast.Node) bool {
		f, ok := n.(*ast.Field)
		return ok && cuex.IsHelper(f.Label) && l.Selected[cuex.LabelName(f)]
	})
}
