package load

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/syntax"
)

// warnOfUnreadExits finds the programs whose failure would change nothing.
func (c resultChecker) warnOfUnreadExits(g *graph.Graph) {
	heeded, byName := map[turn]bool{}, map[string]bool{}
	for n := range c.Parent {
		effect, name, ok := syntax.Selection(n)
		if !ok || name != "out" || !c.mayReadExit(n, 0) || c.isCall(effect) {
			continue
		}
		fields := c.FieldsNamed(effect)
		for _, f := range fields {
			for _, t := range c.turns[f] {
				heeded[t] = true
			}
		}
		if fields == nil { // the name is computed, or declared elsewhere
			if _, name, _ = syntax.Selection(effect); name == "" {
				name = n.Pos().Filename()
			}
			byName[name] = true
		}
	}
	for _, b := range g.Blocks() {
		for i, e := range b.Do {
			v := lookup(c.blocks[b], "do", e.Name)
			if e.Effect == "exec" && !heeded[turn{b, i}] && !byName[e.Name] && !byName[v.Pos().Filename()] {
				c.warnings.Add(c.LabelPos(v), "a status other than 0 is a result, not an error: branch on do."+e.Name+".out.exit",
					"nothing reads the exit of effect %q, so the run goes on if it fails", e.Name)
			}
		}
	}
}

// mayReadExit is given an expression that stands for an out.
func (c resultChecker) mayReadExit(out ast.Node, depth int) bool {
	parent := c.Parent[out]
	if _, name, ok := syntax.Selection(parent); ok {
		return name == "exit"
	}
	if let, ok := parent.(*ast.LetClause); ok && depth < 8 {
		return slices.ContainsFunc(c.Refs, func(id *ast.Ident) bool { return id.Node == ast.Node(let) && c.mayReadExit(id, depth+1) })
	}
	return !testsExistence(parent)
}
