package slice

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
)

// known reports whether the planner can follow every reference in file. It names the syntax that it
// understands, so that an alias, an experiment or whatever CUE gains next turns slicing off.
func known(file *ast.File) bool {
	all := true
	ast.Walk(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.Package, *ast.ImportDecl, *ast.ImportSpec, *ast.CommentGroup, *ast.Comment,
			*ast.Field, *ast.EmbedDecl, *ast.LetClause, *ast.Comprehension, *ast.ForClause, *ast.IfClause, *ast.Ellipsis,
			*ast.StructLit, *ast.ListLit, *ast.BasicLit, *ast.BottomLit, *ast.Interpolation,
			*ast.ParenExpr, *ast.SelectorExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.CallExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		case *ast.Ident:
			all = all && (n.Node != nil || n.Name != "self" && n.Name != "__self")
		case *ast.Attribute:
			all = all && n.Name() != "experiment"
		default:
			all = false
		}
		return all
	}, nil)
	return all && !embeds(file.Decls)
}

// embeds reports whether decls take in a value, whose fields could be any.
func embeds(decls []ast.Decl) bool {
	return slices.ContainsFunc(decls, func(d ast.Decl) bool {
		_, embedded := d.(*ast.EmbedDecl)
		body := cuex.DeclBody(d)
		return embedded || body != nil && embeds(body.Elts)
	})
}
