package syntax

import (
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/internal/cuex"
)

// Reaches reports whether match holds for a node of start, or of anything that it may read. Since a helper
// can be filled in from elsewhere, as a fragment's parameters are, every helper of a name counts as read with it.
func (x *Index) Reaches(start ast.Node, match func(ast.Node) bool) (found bool) {
	queue, seen := []ast.Node{start}, map[ast.Node]bool{start: true}
	add := func(n ast.Node) {
		if !seen[n] {
			queue, seen[n] = append(queue, n), true
		}
	}
	addValues := func(fields []*ast.Field) {
		for _, f := range fields {
			add(f.Value)
		}
	}
	for i := 0; i < len(queue) && !found; i++ {
		ast.Walk(queue[i], func(n ast.Node) bool {
			if found = found || match(n); found {
				return false
			}
			if key, ok := x.TopLevel(n); ok {
				if id, bare := n.(*ast.Ident); !bare || IsReference(id, x.Parent[id]) {
					addValues(x.Top[key])
				}
			} else if id, ok := n.(*ast.Ident); ok && IsReference(id, x.Parent[id]) {
				addValues(x.Helpers[id.Name])
				for _, def := range x.Definitions(id) {
					add(def)
				}
			}
			return true
		}, nil)
	}
	return found
}

// IsRead reports whether anything may refer to the helper that fields declare.
func (x *Index) IsRead(name string, fields []*ast.Field) bool {
	if x.Selected[name] || slices.ContainsFunc(fields, isAliased) {
		return true
	}
	return slices.ContainsFunc(x.helperRefs[name], func(id *ast.Ident) bool {
		return slices.ContainsFunc(x.Declarations(id), func(f *ast.Field) bool { return slices.Contains(fields, f) })
	})
}

// FieldsNamed lists the declarations that a reference such as a.b.c names, as far as its text shows.
func (x *Index) FieldsNamed(e ast.Expr) []*ast.Field { return x.fieldsNamed(e, 0) }

func (x *Index) fieldsNamed(e ast.Expr, depth int) (found []*ast.Field) {
	const deepest = 20 // references may run in a circle
	if depth > deepest {
		return nil
	}
	if id, ok := e.(*ast.Ident); ok {
		if let, ok := id.Node.(*ast.LetClause); ok {
			return x.fieldsNamed(let.Expr, depth+1)
		}
		return x.Declarations(id)
	}
	outer, name, ok := Selection(e)
	if !ok {
		return nil
	}
	var collect func(decls []ast.Decl)
	collect = func(decls []ast.Decl) {
		for _, d := range decls {
			if f, ok := d.(*ast.Field); ok && cuex.LabelName(f) == name {
				found = append(found, f)
			} else if body := cuex.DeclBody(d); body != nil {
				collect(body.Elts)
			}
		}
	}
	for _, f := range x.fieldsNamed(outer, depth+1) {
		for _, operand := range Operands(f.Value) {
			if lit, ok := operand.(*ast.StructLit); ok {
				collect(lit.Elts)
			}
		}
	}
	return found
}

// Selection splits a.b or a["b"].
func Selection(n ast.Node) (outer ast.Expr, name string, ok bool) {
	switch e := n.(type) {
	case *ast.SelectorExpr:
		name, _, _ = ast.LabelName(e.Sel)
		return e.X, name, true
	case *ast.IndexExpr:
		if lit, ok := e.Index.(*ast.BasicLit); ok && lit.Kind == token.STRING {
			name, _, _ = ast.LabelName(lit)
			return e.X, name, true
		}
	}
	return nil, "", false
}

// IsTakenWhole reports whether helpers of that name are only ever unified into regular fields, as a shared handler is.
func (x *Index) IsTakenWhole(name string) bool { return x.isTakenWhole(name, map[string]bool{}) }

func (x *Index) isTakenWhole(name string, seen map[string]bool) bool {
	if seen[name] {
		return true
	}
	seen[name] = true
	return !x.Selected[name] && !slices.ContainsFunc(x.Helpers[name], isAliased) && !slices.ContainsFunc(x.helperRefs[name], func(id *ast.Ident) bool {
		for n := x.Parent[id]; ; n = x.Parent[n] {
			switch n := n.(type) {
			case *ast.ParenExpr, *ast.EmbedDecl, *ast.StructLit, *ast.ListLit, *ast.Comprehension:
			case *ast.BinaryExpr:
				if n.Op != token.AND {
					return true
				}
			case *ast.Field:
				if cuex.IsHelper(n.Label) {
					return !x.isTakenWhole(cuex.LabelName(n), seen)
				}
			case *ast.File:
				return false
			default:
				return true
			}
		}
	})
}

func isAliased(f *ast.Field) bool {
	_, aliased := f.Label.(*ast.Alias)
	return aliased || f.Alias != nil
}
