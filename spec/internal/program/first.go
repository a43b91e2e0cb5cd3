package program

import (
	"slices"
	"strconv"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/internal/cuex"
)

// An Option is an effect at Path or, if Of is not zero, an element of the list there.
type Option struct {
	Path      []string
	Index, Of int
	Guarded   bool // it has a when
}

// A Winner is the first option that applies.
type Winner struct {
	Index int       // the number of options if none does; -1 if that could not be told
	Value cue.Value // the element, or the effect's with
}

// First is Pick, and also finds the first of some options whose when holds. Of those before it only
// the when is evaluated, and nothing of those after.
func (p *Program) First(facts []Fact, options []Option, paths ...[]string) (Winner, []cue.Value, error) {
	won := func(i int) *ast.Field { return field("winner", number(i)) }
	rest := []ast.Decl{won(len(options))}
	for i, o := range slices.Backward(options) {
		// Each use needs syntax of its own.
		option := func() ast.Expr { return &ast.IndexExpr{X: at(o.Path), Index: number(o.Index)} }
		chosen := []ast.Decl{won(i), field("value", option())}
		if o.Of == 0 {
			option = func() ast.Expr { return at(o.Path) }
			chosen[1] = field("value", ast.NewSel(option(), "with"))
		}
		if !o.Guarded {
			rest = chosen
		} else {
			rest = []ast.Decl{
				provided(ast.NewSel(option(), "when"), chosen),
				provided(&ast.UnaryExpr{Op: token.NOT, X: ast.NewSel(option(), "when")}, rest),
			}
		}
		// What the graph says must hold with this data too.
		if o.Of == 0 {
			rest = []ast.Decl{provided(ast.NewBinExpr(token.NEQ, ast.NewSel(option(), "effect"), ast.NewString("")), rest)}
		} else if o.Index == 0 {
			rest = []ast.Decl{provided(ast.NewBinExpr(token.EQL, ast.NewCall(ast.NewIdent("len"), at(o.Path)), number(o.Of)), rest)}
		}
	}
	root, values, err := p.pick(facts, paths, field("first", &ast.StructLit{Elts: rest}))
	if err != nil {
		return Winner{}, nil, err
	}
	first := cuex.Child(root, "first")
	index, unknown := cuex.Child(first, "winner").Int64()
	if unknown != nil {
		index = -1
	}
	return Winner{int(index), cuex.Child(first, "value")}, values, nil
}

func number(n int) ast.Expr { return ast.NewLit(token.INT, strconv.Itoa(n)) }

func provided(condition ast.Expr, decls []ast.Decl) ast.Decl {
	return &ast.Comprehension{Clauses: []ast.Clause{&ast.IfClause{Condition: condition}}, Value: &ast.StructLit{Elts: decls}}
}
