package load

import (
	"cmp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/shape"
)

// At load, an expression that reads run data has no value and so no kind. Its text and the schemas often give one.

// writtenKind is what v can be, going by its declarations.
func (l *loader) writtenKind(v cue.Value) cue.Kind {
	kind := cue.TopKind
	for _, f := range l.Origins(v) {
		kind &= l.kindOf(f.Value)
	}
	if e, ok := v.Source().(ast.Expr); ok { // an element of a list
		kind &= l.kindOf(e)
	}
	return cmp.Or(kind, cue.TopKind) // declarations that disagree are CUE's to report
}

func (l *loader) kindOf(e ast.Expr) cue.Kind {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.kindOf(e.X)
	case *ast.BasicLit:
		switch e.Kind {
		case token.STRING:
			return textKind(e)
		case token.INT, token.FLOAT:
			return cue.NumberKind
		case token.TRUE, token.FALSE:
			return cue.BoolKind
		}
	case *ast.Interpolation:
		if first, ok := e.Elts[0].(*ast.BasicLit); ok {
			return textKind(first)
		}
	case *ast.CallExpr:
		if id, ok := e.Fun.(*ast.Ident); ok && id.Name == "len" && id.Node == nil {
			return cue.IntKind
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return cue.BoolKind
		}
	case *ast.BinaryExpr:
		if isComparison(e.Op) || e.Op == token.LAND || e.Op == token.LOR || e.Op == token.MAT || e.Op == token.NMAT {
			return cue.BoolKind
		} else if e.Op == token.ADD || e.Op == token.SUB {
			return cmp.Or(widen(l.kindOf(e.X))&widen(l.kindOf(e.Y)), cue.TopKind)
		}
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
		var kind cue.Kind
		// A policy may narrow a setting to one of its kinds, and the spec still be right to ask for the other.
		if t := l.typeOf(e); !strings.HasPrefix(t.name, "settings") {
			for _, s := range t.shapes {
				kind |= s.Kind()
			}
		}
		return cmp.Or(kind, cue.TopKind)
	}
	return cue.TopKind
}

func textKind(lit *ast.BasicLit) cue.Kind {
	if strings.HasPrefix(strings.TrimLeft(lit.Value, "#"), "'") {
		return cue.BytesKind
	}
	return cue.StringKind
}

// widen takes all numbers as one kind, as comparisons do.
func widen(k cue.Kind) cue.Kind {
	if k&cue.NumberKind != 0 {
		return k | cue.NumberKind
	}
	return k
}

func isComparison(op token.Token) bool {
	return slices.Contains([]token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ}, op)
}

// checkComparisons reports those between different kinds: CUE takes 1 == "1" as false, in silence.
func (l *loader) checkComparisons() {
	for _, file := range slices.DeleteFunc(slices.Clone(l.Files), func(f *ast.File) bool { return f == nil }) {
		ast.Walk(file, nil, func(n ast.Node) {
			if e, ok := n.(*ast.BinaryExpr); ok && isComparison(e.Op) {
				if x, y := l.kindOf(e.X), l.kindOf(e.Y); widen(x)&y == 0 {
					l.errs.Add(cuex.Position(e.Y.Pos()), "", "this compares %s with %s, which are never equal", shape.Describe(x), shape.Describe(y))
				}
			}
		})
	}
}
