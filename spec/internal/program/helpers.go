package program

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
)

// Expose lets Pick reach the helpers with the given names, at Exposed(name). A hidden field can be
// named only from its own package, so each gets a definition beside it. Call it before the first Pick.
func (p *Program) Expose(names []string) {
	hidden := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return Exposed(name) == name })
	p.addBeside(hidden, func(f *ast.Field, scope ast.Node) *ast.Field {
		name := cuex.LabelName(f)
		return &ast.Field{Label: ast.NewIdent(Exposed(name)), Value: &ast.Ident{Name: name, Scope: scope, Node: f.Value}}
	})
}

// Exposed is the label at which Pick finds a helper.
func Exposed(name string) string {
	if strings.HasPrefix(name, "#") {
		return name
	}
	return "#$" + strings.ReplaceAll(name, "#", "$")
}

// Spoil makes each helper that is declared at one of the positions an error as a whole,
// so that nothing can be selected from it. Call it before the first Pick.
func (p *Program) Spoil(name string, at []string, message string) {
	p.addBeside([]string{name}, func(f *ast.Field, _ ast.Node) *ast.Field {
		if !slices.Contains(at, Line(f)) {
			return nil
		}
		call := ast.NewCall(&ast.Ident{Name: "__error", NamePos: f.Pos()}, ast.NewString(message))
		return &ast.Field{Label: ast.NewIdent(name), Value: call}
	})
}

// Line names where f is declared, in a way that is the same in every slice.
func Line(f *ast.Field) string { return fmt.Sprintf("%s:%d", f.Pos().Filename(), f.Pos().Line()) }

// addBeside gives each helper with one of the names the sibling that is made for it, if any is.
func (p *Program) addBeside(names []string, sibling func(f *ast.Field, scope ast.Node) *ast.Field) {
	extend := func(decls *[]ast.Decl, scope ast.Node) {
		for _, d := range *decls {
			if f, ok := d.(*ast.Field); ok && cuex.IsHelper(f.Label) && slices.Contains(names, cuex.LabelName(f)) {
				if added := sibling(f, scope); added != nil {
					*decls = append(*decls, added)
				}
			}
		}
	}
	for i, file := range p.Files {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(p.src.Files[i].Text, name) }) {
			continue
		}
		ast.Walk(file, nil, func(n ast.Node) {
			switch n := n.(type) {
			case *ast.File:
				extend(&n.Decls, n)
			case *ast.StructLit:
				extend(&n.Elts, n)
			}
		})
	}
}
