// Package syntax says what the names in a spec refer to, and where its values are declared.
package syntax

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/source"
)

// An Index links a built program's values back to its syntax.
type Index struct {
	Src      source.Source
	Files    []*ast.File
	Parent   map[ast.Node]ast.Node
	Fields   []*ast.Field
	Ends     map[*ast.Field]int      // where each field ended before it was tagged
	Top      map[string][]*ast.Field // top-level fields by TopKey
	Refs     []*ast.Ident            // every identifier that is a reference
	Helpers  map[string][]*ast.Field // hidden fields and definitions, by name
	Selected map[string]bool         // the names of those that stand after a dot

	helperRefs map[string][]*ast.Ident
	byFile     map[string]source.File
}

const originAttr = "machineorigin"

// TopKey names a top-level field of a package; the lifecycle's own package is "".
func TopKey(pkg, name string) string { return pkg + "." + name }

// New also tags every field with an attribute, which is the only way to
// learn from CUE which declarations a value was unified from.
func New(src source.Source, p *program.Program) *Index {
	x := &Index{Src: src, Files: p.Files, Parent: map[ast.Node]ast.Node{},
		Ends: map[*ast.Field]int{}, Top: map[string][]*ast.Field{}, byFile: map[string]source.File{},
		Helpers: map[string][]*ast.Field{}, Selected: map[string]bool{}, helperRefs: map[string][]*ast.Ident{}}
	for i, file := range p.Files {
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
	for i, f := range x.Fields {
		f.Attrs = append(f.Attrs, &ast.Attribute{Text: "@" + originAttr + "(" + strconv.Itoa(i) + ")"})
	}
	return x
}

func (x *Index) visit(n, parent ast.Node, pkg string) {
	x.Parent[n] = parent
	switch n := n.(type) {
	case *ast.Field:
		x.Fields = append(x.Fields, n)
		x.Ends[n] = n.End().Offset()
		if name := cuex.LabelName(n); cuex.IsHelper(n.Label) {
			x.Helpers[name] = append(x.Helpers[name], n)
		}
		if _, ok := parent.(*ast.File); ok {
			key := TopKey(pkg, cuex.LabelName(n))
			x.Top[key] = append(x.Top[key], n)
		}
	case *ast.Ident:
		if IsReference(n, parent) {
			x.Refs = append(x.Refs, n)
			if cuex.IsHelper(n) {
				x.helperRefs[n.Name] = append(x.helperRefs[n.Name], n)
			}
		} else if _, selects := parent.(*ast.SelectorExpr); selects && cuex.IsHelper(n) {
			x.Selected[n.Name] = true
		}
	}
}

// IsReference reports whether id, whose parent is given, reads a name and does not declare one.
func IsReference(id *ast.Ident, parent ast.Node) bool {
	switch p := parent.(type) {
	case *ast.Field:
		return p.Value == ast.Expr(id)
	case *ast.PostfixAlias:
		return false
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

// Origins lists the fields that declare v.
func (x *Index) Origins(v cue.Value) []*ast.Field {
	var fields []*ast.Field
	for _, a := range v.Attributes(cue.FieldAttr) {
		if i, err := strconv.Atoi(a.Contents()); a.Name() == originAttr && err == nil && i >= 0 && i < len(x.Fields) {
			fields = append(fields, x.Fields[i])
		}
	}
	return fields
}

// FileOf is the file that holds n.
func (x *Index) FileOf(n ast.Node) source.File { return x.byFile[n.Pos().Filename()] }

// LabelPos and ValuePos say where v is declared, preferring a user's file to a built-in one.
func (x *Index) LabelPos(v cue.Value) string {
	if f := x.nearest(v); f != nil {
		return cuex.Position(f.Pos())
	}
	return cuex.Position(v.Pos())
}

func (x *Index) ValuePos(v cue.Value) string {
	if f := x.nearest(v); f != nil {
		return cuex.Position(f.Value.Pos())
	}
	return cuex.Position(v.Pos())
}

func (x *Index) nearest(v cue.Value) *ast.Field {
	origins := x.Origins(v)
	for _, f := range origins {
		if !strings.HasPrefix(f.Pos().Filename(), source.BuiltinPrefix) {
			return f
		}
	}
	if len(origins) > 0 {
		return origins[0]
	}
	return nil
}

// TopLevel gives the TopKey of the top-level field that e names, if it names one.
func (x *Index) TopLevel(e ast.Node) (string, bool) {
	switch e := e.(type) {
	case *ast.Ident:
		_, inFile := e.Scope.(*ast.File)
		switch e.Node.(type) {
		case *ast.LetClause, *ast.ImportSpec:
			return "", false
		}
		return TopKey(x.FileOf(e).Package, e.Name), inFile
	case *ast.SelectorExpr:
		if pkg, ok := ImportedPackage(e.X); ok {
			name, _, _ := ast.LabelName(e.Sel)
			return TopKey(pkg, name), true
		}
	}
	return "", false
}

// ImportedPackage gives the shipped package that e names, if it names one.
func ImportedPackage(e ast.Node) (string, bool) {
	if id, ok := e.(*ast.Ident); ok {
		if imp, ok := id.Node.(*ast.ImportSpec); ok {
			importPath, _ := strconv.Unquote(imp.Path.Value)
			return strings.CutPrefix(importPath, source.Module+"/")
		}
	}
	return "", false
}

// SuppliedName gives the supplied field, such as vars, that id names.
func (x *Index) SuppliedName(id *ast.Ident) (string, bool) {
	key, ok := x.TopLevel(id)
	return id.Name, ok && key == TopKey("", id.Name) && slices.Contains(program.Supplied, id.Name)
}

// Declarations lists the fields that id refers to.
func (x *Index) Declarations(id *ast.Ident) []*ast.Field {
	if key, ok := x.TopLevel(id); ok {
		return x.Top[key]
	}
	if f, ok := x.Parent[id.Node].(*ast.Field); ok && f.Value == id.Node {
		return []*ast.Field{f}
	}
	return nil
}

// Definitions lists the expressions that id stands for.
func (x *Index) Definitions(id *ast.Ident) []ast.Expr {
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
	for _, f := range x.Declarations(id) {
		exprs = append(exprs, f.Value)
	}
	return exprs
}

// Operands splits e at each unification.
func Operands(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return Operands(e.X)
	case *ast.BinaryExpr:
		if e.Op.String() == "&" {
			return append(Operands(e.X), Operands(e.Y)...)
		}
	}
	return []ast.Expr{e}
}
