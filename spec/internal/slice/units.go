package slice

import (
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/syntax"
)

// divide makes a unit of each import, top-level declaration and entry of a table.
func (p *planner) divide(i int, file *ast.File) {
	pkg := p.Src.Files[i].Package
	ast.Walk(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Package, *ast.CommentGroup, *ast.Attribute, *ast.Ellipsis:
			return false
		case *ast.ImportDecl:
			for _, imp := range n.Specs {
				if n.Lparen.IsValid() {
					p.unitOf[imp] = p.newUnit(i, imp)
				} else {
					p.unitOf[imp] = p.newUnit(i, n)
				}
			}
			return false
		}
		switch parent := p.Parent[n].(type) {
		case *ast.File:
			id := p.newUnit(i, n)
			p.unitOf[n] = id
			p.provide(wholeKey(pkg), id)
			if isOpaque(n) {
				p.provide(alwaysKey(pkg), id)
			} else if f, ok := n.(*ast.Field); ok {
				p.provide(syntax.TopKey(pkg, cuex.LabelName(f)), id)
			}
		case *ast.StructLit:
			if p.divided[parent] {
				id := p.newUnit(i, n)
				p.unitOf[n] = id
				p.units[id].Bare = !parent.Lbrace.IsValid()
				p.declare(id, n.(ast.Decl), parent)
			}
		}
		return true
	}, nil)
}

// declare notes the names that d gives to entries.
func (p *planner) declare(id int, d ast.Decl, table *ast.StructLit) {
	switch d := d.(type) {
	case *ast.Field:
		if _, pattern := d.Label.(*ast.ListLit); pattern {
			p.need(p.enclosing(table), id)
		}
		p.provide(tableKey(p.tableOf[table], cuex.LabelName(d)), id)
	case *ast.EmbedDecl:
		p.need(p.enclosing(table), id)
	case *ast.Comprehension:
		if body := cuex.DeclBody(d); body != nil {
			for _, inner := range body.Elts {
				p.declare(id, inner, table)
			}
		}
	}
}

func (p *planner) newUnit(file int, n ast.Node) int {
	u := unit{File: file, Start: n.Pos().Offset()}
	if f, ok := n.(*ast.Field); ok {
		u.End = p.Ends[f]
	} else {
		u.End = n.End().Offset()
	}
	if strings.HasPrefix(p.Src.Files[file].Text[u.End-1:], "_|_") { // CUE counts only its first character
		u.End += len("|_")
	}
	lit, nested := p.Parent[n].(*ast.StructLit)
	rest := p.Src.Files[file].Text[u.End:]
	if after, comma := strings.CutPrefix(strings.TrimLeft(rest, " \t"), ","); comma && (!nested || lit.Lbrace.IsValid()) {
		u.End += len(rest) - len(after)
	}
	p.units = append(p.units, u)
	return len(p.units) - 1
}
