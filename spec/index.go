package spec

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// An index links a built program's values back to its syntax.
type index struct {
	src    Source
	files  []*ast.File
	parent map[ast.Node]ast.Node
	fields []*ast.Field
	ends   map[*ast.Field]int      // where each field ended before it was tagged
	top    map[string][]*ast.Field // top-level fields by topKey
	refs   []*ast.Ident            // every identifier that is a reference
	byFile map[string]File
}

const originAttr = "machineorigin"

func topKey(pkg, name string) string { return pkg + "." + name }

// newIndex also tags every field with an attribute, which is the only way to
// learn from CUE which declarations a value was unified from.
func newIndex(src Source, p *program) *index {
	x := &index{src: src, files: p.files, parent: map[ast.Node]ast.Node{},
		ends: map[*ast.Field]int{}, top: map[string][]*ast.Field{}, byFile: map[string]File{}}
	for i, file := range p.files {
		if file == nil {
			continue
		}
		x.byFile[src.Files[i].Name] = src.Files[i]
		var stack []ast.Node
		ast.Walk(file, func(n ast.Node) bool {
			if len(stack) > 0 {
				x.visit(n, stack[len(stack)-1], src.Files[i].Package)
			}
			stack = append(stack, n)
			return true
		}, func(ast.Node) { stack = stack[:len(stack)-1] })
	}
	for i, f := range x.fields {
		f.Attrs = append(f.Attrs, &ast.Attribute{Text: "@" + originAttr + "(" + strconv.Itoa(i) + ")"})
	}
	return x
}

func (x *index) visit(n, parent ast.Node, pkg string) {
	x.parent[n] = parent
	switch n := n.(type) {
	case *ast.Field:
		x.fields = append(x.fields, n)
		x.ends[n] = n.End().Offset()
		if _, ok := parent.(*ast.File); ok {
			key := topKey(pkg, labelName(n))
			x.top[key] = append(x.top[key], n)
		}
	case *ast.Ident:
		if isReference(n, parent) {
			x.refs = append(x.refs, n)
		}
	}
}

func isReference(id *ast.Ident, parent ast.Node) bool {
	switch p := parent.(type) {
	case *ast.Field:
		return p.Value == ast.Expr(id)
	case *ast.SelectorExpr:
		return p.X == ast.Expr(id)
	case *ast.LetClause:
		return p.Expr == ast.Expr(id)
	case *ast.ForClause:
		return p.Source == ast.Expr(id)
	case *ast.Alias:
		return p.Ident != id
	case *ast.Package, *ast.ImportSpec:
		return false
	}
	return true
}

// origins lists the fields that declare v.
func (x *index) origins(v cue.Value) []*ast.Field {
	var fields []*ast.Field
	for _, a := range v.Attributes(cue.FieldAttr) {
		if i, err := strconv.Atoi(a.Contents()); a.Name() == originAttr && err == nil && i >= 0 && i < len(x.fields) {
			fields = append(fields, x.fields[i])
		}
	}
	return fields
}

func (x *index) fileOf(n ast.Node) File { return x.byFile[n.Pos().Filename()] }

// labelPos and valuePos say where v is declared, preferring a user's file to a built-in one.
func (x *index) labelPos(v cue.Value) string {
	if f := x.nearest(v); f != nil {
		return position(f.Pos())
	}
	return position(v.Pos())
}

func (x *index) valuePos(v cue.Value) string {
	if f := x.nearest(v); f != nil {
		return position(f.Value.Pos())
	}
	return position(v.Pos())
}

func (x *index) nearest(v cue.Value) *ast.Field {
	origins := x.origins(v)
	for _, f := range origins {
		if !strings.HasPrefix(f.Pos().Filename(), builtinPrefix) {
			return f
		}
	}
	if len(origins) > 0 {
		return origins[0]
	}
	return nil
}

// topLevel gives the topKey of the top-level field that e names, if it names one.
func (x *index) topLevel(e ast.Node) (string, bool) {
	switch e := e.(type) {
	case *ast.Ident:
		_, inFile := e.Scope.(*ast.File)
		switch e.Node.(type) {
		case *ast.LetClause, *ast.ImportSpec:
			return "", false
		}
		return topKey(x.fileOf(e).Package, e.Name), inFile
	case *ast.SelectorExpr:
		if pkg, ok := importedPackage(e.X); ok {
			name, _, _ := ast.LabelName(e.Sel)
			return topKey(pkg, name), true
		}
	}
	return "", false
}

// importedPackage gives the shipped package that e names, if it names one.
func importedPackage(e ast.Node) (string, bool) {
	if id, ok := e.(*ast.Ident); ok {
		if imp, ok := id.Node.(*ast.ImportSpec); ok {
			importPath, _ := strconv.Unquote(imp.Path.Value)
			return strings.CutPrefix(importPath, Module+"/")
		}
	}
	return "", false
}

// suppliedName gives the supplied field, such as vars, that id names.
func (x *index) suppliedName(id *ast.Ident) (string, bool) {
	key, ok := x.topLevel(id)
	return id.Name, ok && key == topKey("", id.Name) && slices.Contains(supplied, id.Name)
}

// declarations lists the fields that id refers to.
func (x *index) declarations(id *ast.Ident) []*ast.Field {
	if key, ok := x.topLevel(id); ok {
		return x.top[key]
	}
	if f, ok := x.parent[id.Node].(*ast.Field); ok && f.Value == id.Node {
		return []*ast.Field{f}
	}
	return nil
}

// definitions lists the expressions that id stands for.
func (x *index) definitions(id *ast.Ident) []ast.Expr {
	if let, ok := id.Node.(*ast.LetClause); ok {
		return []ast.Expr{let.Expr}
	}
	switch clause := id.Scope.(type) {
	case *ast.LetClause:
		return []ast.Expr{clause.Expr}
	case *ast.ForClause:
		return []ast.Expr{clause.Source}
	}
	var exprs []ast.Expr
	for _, f := range x.declarations(id) {
		exprs = append(exprs, f.Value)
	}
	return exprs
}

// operands splits e at each unification.
func operands(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return operands(e.X)
	case *ast.BinaryExpr:
		if e.Op.String() == "&" {
			return append(operands(e.X), operands(e.Y)...)
		}
	}
	return []ast.Expr{e}
}
