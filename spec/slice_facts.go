package spec

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/data"
)

// A mention is a field of a supplied name, such as vars.tries. With no field it stands for all of them.
type mention struct{ name, field string }

// mentions lists what p can read of the supplied names. It goes by spelling, so it errs towards more.
func (p *program) mentions() map[mention]bool {
	found := map[mention]bool{}
	notUses := map[ast.Node]bool{}
	for _, file := range p.inst.Files {
		ast.Walk(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Field:
				if id, ok := n.Label.(*ast.Ident); ok && slices.Contains(supplied, id.Name) {
					notUses[id] = true
				}
			case *ast.SelectorExpr:
				if id, ok := n.X.(*ast.Ident); ok && slices.Contains(supplied, id.Name) {
					field, _, _ := ast.LabelName(n.Sel)
					found[mention{id.Name, field}] = true
					return false
				}
			case *ast.Ident:
				if slices.Contains(supplied, n.Name) && !notUses[n] {
					found[mention{name: n.Name}] = true
				}
			}
			return true
		}, nil)
	}
	return found
}

// needed leaves out of facts the fields that p cannot read, which then need no compiling.
func (p *program) needed(facts []fact) []fact {
	if p.mentioned == nil {
		p.mentioned = p.mentions()
	}
	facts = slices.Clone(facts)
	for i, f := range facts {
		name := f.path[0]
		if len(f.json) < largeFact || !slices.Contains(supplied, name) || p.mentioned[mention{name: name}] {
			continue
		}
		if fields, err := p.split(f.json); err == nil {
			facts[i].json = slices.DeleteFunc(slices.Clone(fields), func(m data.Member) bool { return !p.mentioned[mention{name, m.Key}] }).JSON()
		}
	}
	return facts
}
