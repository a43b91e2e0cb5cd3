package load

import (
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/syntax"
)

// An effect's out lasts from its end to the end of its block. These checks find the reads outside that time.

// A turn is an effect's place in a block.
type turn struct {
	block *graph.Block
	index int
}

// A reader is a part of the spec that is evaluated at one moment.
type reader struct {
	state string       // empty for a lifecycle-wide part
	block *graph.Block // nil outside one
	ended int          // how many of the block's effects have ended by then
}

// A resultChecker knows the declarations that receive an out.
type resultChecker struct {
	*loader
	turns  map[*ast.Field][]turn
	states map[*ast.Field][]string // for each bind and await
}

func (l *loader) newResultChecker(g *graph.Graph, root cue.Value) resultChecker {
	c := resultChecker{l, map[*ast.Field][]turn{}, map[*ast.Field][]string{}}
	for _, b := range g.Blocks() {
		for i, e := range b.Do {
			for _, f := range l.Origins(lookup(l.blocks[b], "do", e.Name)) {
				c.turns[f] = append(c.turns[f], turn{b, i})
			}
		}
	}
	for _, s := range g.States {
		v := lookup(root, "states", s.Name)
		for _, f := range slices.Concat(l.Origins(lookup(v, "await")), l.Origins(lookup(v, "gate", "bind"))) {
			c.states[f] = append(c.states[f], s.Name)
		}
	}
	return c
}

func lookup(v cue.Value, path ...string) cue.Value {
	for _, name := range path {
		v = cuex.Child(v, name)
	}
	return v
}

func (l *loader) checkResults(g *graph.Graph, root cue.Value) {
	c := l.newResultChecker(g, root)
	for _, b := range g.Blocks() {
		r, v := reader{block: b}, l.blocks[b]
		if len(b.Path) > 1 && b.Path[0] == "states" {
			r.state = b.Path[1]
		}
		c.check(r, lookup(v, "when"))
		for _, e := range b.Do {
			c.check(r, lookup(v, "do", e.Name, "when"), lookup(v, "do", e.Name, "with"))
			r.ended++
			c.check(r, lookup(v, "do", e.Name, "then"))
		}
		c.check(r, lookup(v, "next"))
	}
	for _, s := range g.States {
		v := lookup(root, "states", s.Name)
		c.check(reader{state: s.Name}, lookup(v, "instruct"), lookup(v, "scope"), lookup(v, "returns"), lookup(v, "gate", "ask"))
	}
	if l.mode == Vet {
		c.warnOfUnreadExits(g)
	}
}

func (c resultChecker) check(r reader, values ...cue.Value) {
	seen := map[ast.Node]bool{}
	for _, v := range values {
		for _, f := range c.Origins(v) {
			c.walk(r, f.Value, true, seen)
		}
	}
}

// walk looks at the reads in n, and in the lets and helpers that n is sure to evaluate.
func (c resultChecker) walk(r reader, root ast.Node, direct bool, seen map[ast.Node]bool) {
	if seen[root] {
		return
	}
	seen[root] = true
	ast.Walk(root, nil, func(n ast.Node) {
		if outer, name, ok := syntax.Selection(n); ok && name == "out" {
			c.checkRead(r, outer, c.isSure(n, root), direct)
		} else if id, ok := n.(*ast.Ident); ok && syntax.IsReference(id, c.Parent[id]) && c.isSure(id, root) {
			_, let := id.Node.(*ast.LetClause)
			for _, def := range c.Definitions(id) {
				_, isStruct := def.(*ast.StructLit)
				if _, isList := def.(*ast.ListLit); (let || cuex.IsHelper(id)) && !isStruct && !isList && len(syntax.Operands(def)) == 1 {
					c.walk(r, def, false, seen)
				}
			}
		}
	})
}

// isSure reports whether root cannot do without a value for n.
func (c resultChecker) isSure(n, root ast.Node) bool {
	for ; n != root && n != nil; n = c.Parent[n] {
		switch parent := c.Parent[n].(type) {
		case *ast.Comprehension:
			return false
		case *ast.BinaryExpr:
			if parent.Op == token.OR || testsExistence(parent) {
				return false
			}
		}
	}
	return true
}

func testsExistence(n ast.Node) bool {
	e, ok := n.(*ast.BinaryExpr)
	if !ok {
		return false
	}
	_, left := e.X.(*ast.BottomLit)
	_, right := e.Y.(*ast.BottomLit)
	return left || right
}

// checkRead judges a read of effect.out. One that is not sure may be a test for a skipped effect.
func (c resultChecker) checkRead(r reader, effect ast.Expr, sure, direct bool) {
	fields := c.FieldsNamed(effect)
	var known, later bool
	for _, f := range fields {
		known = known || c.turns[f] != nil || c.states[f] != nil
		if slices.Contains(c.states[f], r.state) || c.states[f] != nil && r.state == "" {
			return
		}
		for _, t := range c.turns[f] {
			if t.block == r.block && t.index < r.ended {
				return
			}
			later = later || t.block == r.block
		}
	}
	if !known || !sure && (later || !direct || c.inOwnDo(r, fields)) {
		return
	}
	if name, pos := cuex.LabelName(fields[0]), cuex.Position(effect.Pos()); later {
		c.errs.Add(pos, "put it earlier in do", "effect %q has not run when this reads its out", name)
	} else {
		c.errs.Add(pos, "keep what you need in vars, with set", "the out of %q is not there when this reads it: it lasts only while its own state or handler runs", name)
	}
}

// inOwnDo reports whether one of fields is written in the reader's do, as one that settings leave out is.
func (c resultChecker) inOwnDo(r reader, fields []*ast.Field) bool {
	own := c.Origins(lookup(c.blocks[r.block], "do"))
	return slices.ContainsFunc(fields, func(f *ast.Field) bool {
		for n := c.Parent[f]; n != nil; n = c.Parent[n] {
			if outer, ok := n.(*ast.Field); ok {
				return slices.Contains(own, outer)
			}
		}
		return false
	})
}
