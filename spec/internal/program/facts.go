package program

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/data"
)

// A mention is a field of a supplied name, such as vars.tries. With no field it stands for all of them.
type mention struct{ name, field string }

// mentions lists what p can read of the supplied names. It goes by spelling, so it errs towards more.
func (p *Program) mentions() map[mention]bool {
	found := map[mention]bool{}
	notUses := map[ast.Node]bool{}
	for _, file := range p.inst.Files {
		ast.Walk(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Field:
				if id, ok := n.Label.(*ast.Ident); ok && slices.Contains(Supplied, id.Name) {
					notUses[id] = true
				}
			case *ast.SelectorExpr:
				if id, ok := n.X.(*ast.Ident); ok && slices.Contains(Supplied, id.Name) {
					field, _, _ := ast.LabelName(n.Sel)
					found[mention{id.Name, field}] = true
					return false
				}
			case *ast.Ident:
				if slices.Contains(Supplied, n.Name) && !notUses[n] {
					found[mention{name: n.Name}] = true
				}
			}
			return true
		}, nil)
	}
	return found
}

// Needed leaves out of facts the fields that p cannot read, which then need no compiling.
func (p *Program) Needed(facts []Fact) []Fact {
	if p.mentioned == nil {
		p.mentioned = p.mentions()
	}
	facts = slices.Clone(facts)
	for i, f := range facts {
		name := f.Path[0]
		if len(f.JSON) < largeFact || f.Refs != nil || !slices.Contains(Supplied, name) || p.mentioned[mention{name: name}] {
			continue
		}
		if fields, err := p.split(f.JSON); err == nil {
			facts[i].JSON = slices.DeleteFunc(slices.Clone(fields), func(m data.Member) bool { return !p.mentioned[mention{name, m.Key}] }).JSON()
		}
	}
	return facts
}
