package load

import (
	"fmt"
	"slices"
	"strconv"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/syntax"
)

// checkHidden reports the branches that no values can reach. It reads conditions as they are
// written and takes settings as unknown, so a policy that switches a branch off is no fault.
// The result says that one of the branches is always taken.
func (l *loader) checkHidden(list []graph.Branch, next cue.Value) (always bool) {
	branches := cuex.Elements(next)
	if len(branches) != len(list) {
		return false
	}
	r := conditionReader{loader: l, lists: l.Origins(next), subjects: map[string]*subject{}}
	var earlier []condition // each negated
	for i, br := range list {
		when := condition(func() truth { return yes })
		if br.Guarded {
			when = r.when(cuex.Child(branches[i], "when"))
		}
		all := append([]condition{when}, earlier...)
		if !satisfiable(all) {
			last := 0
			for satisfiable(all[:last+1]) {
				last++
			}
			if last == 0 {
				l.errs.Add(br.Pos, "", "this branch is never taken: its condition cannot hold")
			} else {
				l.errs.Add(br.Pos, "the first branch that matches wins: reorder them, or remove one",
					"this branch is never taken: those up to %s take all its cases", list[last-1].Pos)
			}
		}
		earlier = append(earlier, not(when))
	}
	return !satisfiable(earlier)
}

// A conditionReader turns the conditions of one list of branches into logic.
type conditionReader struct {
	*loader
	lists    []*ast.Field // the declarations of next
	subjects map[string]*subject
}

func (r conditionReader) when(v cue.Value) condition {
	if origins := r.Origins(v); len(origins) == 1 {
		return r.read(origins[0].Value)
	}
	return new(subject).is("true")
}

func (r conditionReader) read(e ast.Expr) condition {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return r.read(e.X)
	case *ast.BasicLit:
		return func() truth { return truthOf(e.Kind != token.FALSE) }
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return not(r.read(e.X))
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			return and(r.read(e.X), r.read(e.Y))
		case token.LOR:
			return not(and(not(r.read(e.X)), not(r.read(e.Y))))
		case token.NEQ:
			return not(r.compare(&ast.BinaryExpr{X: e.X, Op: token.EQL, Y: e.Y}))
		case token.GEQ:
			return not(r.compare(&ast.BinaryExpr{X: e.X, Op: token.LSS, Y: e.Y}))
		case token.LEQ:
			return not(r.compare(&ast.BinaryExpr{X: e.X, Op: token.GTR, Y: e.Y}))
		case token.EQL, token.LSS, token.GTR:
			return r.compare(e)
		}
	}
	return r.subject("", e).is("true")
}

// compare reads ==, < or >. Unless the right side is a literal, the whole is one unknown.
func (r conditionReader) compare(e *ast.BinaryExpr) condition {
	if lit, ok := e.Y.(*ast.BasicLit); ok {
		if n, err := strconv.ParseInt(lit.Value, 10, 32); err == nil {
			return r.subject("", e.X).compare(e.Op, n)
		}
		if text, err := literal.Unquote(lit.Value); err == nil && e.Op == token.EQL && lit.Value[0] == '"' {
			return r.subject("", e.X).is(strconv.Quote(text))
		}
		if e.Op == token.EQL && (lit.Kind == token.TRUE || lit.Kind == token.FALSE) {
			return r.subject("", e.X).is(lit.Value)
		}
	}
	return r.subject(e.Op.String(), e.X, e.Y).is("true")
}

// subject gives one unknown for all expressions that are sure to have the same value.
func (r conditionReader) subject(key string, parts ...ast.Expr) *subject {
	same := true
	for _, e := range parts {
		text, err := format.Node(e)
		key += fmt.Sprintf(" %q", text)
		same = same && err == nil
		ast.Walk(e, func(n ast.Node) bool {
			id, ok := n.(*ast.Ident)
			if !ok || !syntax.IsReference(id, r.Parent[id]) {
				return true
			}
			if top, ok := r.TopLevel(id); ok {
				key += " " + top
			} else if id.Node != nil {
				key += fmt.Sprintf(" %p", id.Node)
				// A name bound within the list, or within a helper, may differ from branch to branch.
				_, inFile := id.Scope.(*ast.File)
				_, imported := id.Node.(*ast.ImportSpec)
				same = same && (inFile || imported || r.inList(id) && !r.inList(id.Node))
			}
			return true
		}, nil)
	}
	if !same {
		return new(subject)
	}
	if r.subjects[key] == nil {
		r.subjects[key] = new(subject)
	}
	return r.subjects[key]
}

func (r conditionReader) inList(n ast.Node) bool {
	for ; n != nil; n = r.Parent[n] {
		if f, ok := n.(*ast.Field); ok && slices.Contains(r.lists, f) {
			return true
		}
	}
	return false
}
