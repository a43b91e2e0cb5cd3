package slice

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/syntax"
)

// isOpaque reports whether d adds fields whose names cannot be read off it.
func isOpaque[N ast.Node](d N) bool {
	switch d := ast.Node(d).(type) {
	case *ast.Field:
		return cuex.LabelName(d) == ""
	case *ast.Comprehension, *ast.EmbedDecl:
		return true
	}
	return false
}

// addsUnnamed is isOpaque for a declaration of a table, whose entries are also looked for in a comprehension's body.
func addsUnnamed[N ast.Node](d N) bool {
	if c, ok := ast.Node(d).(*ast.Comprehension); ok && cuex.DeclBody(c) != nil {
		return slices.ContainsFunc(cuex.DeclBody(c).Elts, addsUnnamed[ast.Decl])
	}
	return isOpaque(d)
}

// literalsOf finds the struct literals that are unified into a top-level field. It gives true for
// one that is seen from nowhere else, so that dropping one of its fields changes no other.
func literalsOf(x *syntax.Index, table string) map[*ast.StructLit]bool {
	uses := map[string][]ast.Node{}
	for _, id := range x.Refs {
		var ref ast.Node = id
		if pkg, ok := syntax.ImportedPackage(id); ok {
			if ref, ok = x.Parent[id].(*ast.SelectorExpr); !ok {
				uses[wholeKey(pkg)] = append(uses[wholeKey(pkg)], id)
				continue
			}
		}
		key, ok := x.TopLevel(ref)
		if !ok { // a comprehension's body can declare a top-level name, and read it
			key = syntax.TopKey(x.FileOf(id).Package, id.Name)
		}
		uses[key] = append(uses[key], ref)
	}
	tables := map[*ast.StructLit]bool{}
	followed := map[string]bool{}
	var collect func(e ast.Expr, sole bool)
	follow := func(key string, sole bool) {
		if followed[key] {
			return
		}
		followed[key] = true
		pkg, _, _ := strings.Cut(key, ".")
		for _, f := range x.Top[key] {
			collect(f.Value, sole && uses[wholeKey(pkg)] == nil)
		}
	}
	collect = func(e ast.Expr, sole bool) {
		for _, operand := range syntax.Operands(e) {
			if lit, ok := operand.(*ast.StructLit); ok {
				tables[lit] = sole
				for _, d := range lit.Elts {
					if embed, ok := d.(*ast.EmbedDecl); ok {
						collect(embed.Expr, tables[lit])
					}
				}
			} else if key, ok := x.TopLevel(operand); ok {
				follow(key, sole && len(uses[key]) == 1)
			}
		}
	}
	follow(syntax.TopKey("", table), uses[syntax.TopKey("", table)] == nil)
	return tables
}
