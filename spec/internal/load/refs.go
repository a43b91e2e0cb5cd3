package load

import (
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

// CUE takes a misspelt field of an open struct for one that may still come,
// so references to run data are checked on the syntax.

// place records that the fields which declare v stand for run data of shape s.
func (l *loader) place(v cue.Value, s shape.Shape) {
	for _, f := range l.Origins(v) {
		l.places[f] = append(l.places[f], s)
	}
}

// typed is what is known of an expression: one shape for each use of it.
type typed struct {
	name   string
	shapes []shape.Shape
}

func (l *loader) checkReferences() {
	for _, id := range l.Refs {
		var chain ast.Expr = id
		for {
			switch outer := l.Parent[chain].(type) {
			case *ast.SelectorExpr:
				chain = outer
				continue
			case *ast.IndexExpr:
				if outer.X == chain {
					chain = outer
					continue
				}
			}
			break
		}
		l.typeOf(chain)
	}
}

func (l *loader) typeOf(e ast.Expr) (t typed) {
	if t, ok := l.types[e]; ok {
		return t
	}
	l.types[e] = typed{} // ends a cycle
	defer func() { l.types[e] = t }()

	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.typeOf(e.X)
	case *ast.Ident:
		if name, ok := l.SuppliedName(e); ok {
			return typed{name, []shape.Shape{l.shapes[name]}}
		}
		for _, f := range l.Declarations(e) {
			if shapes := l.places[f]; shapes != nil {
				return typed{e.Name, shapes}
			}
		}
		defs := l.Definitions(e)
		if len(defs) != 1 {
			return typed{}
		}
		if loop, ok := e.Scope.(*ast.ForClause); ok {
			if e.Node != ast.Node(loop.Value) {
				return typed{}
			}
			return l.typeOf(defs[0]).elem()
		}
		return l.typeOf(defs[0])
	case *ast.SelectorExpr:
		name, _, _ := ast.LabelName(e.Sel)
		if id, ok := e.Sel.(*ast.Ident); !ok || !strings.ContainsAny(id.Name[:1], "_#") {
			return l.selectField(l.typeOf(e.X), name, e.Sel)
		}
	case *ast.IndexExpr:
		if lit, ok := e.Index.(*ast.BasicLit); ok && strings.HasPrefix(lit.Value, `"`) {
			name, _, _ := ast.LabelName(lit)
			return l.selectField(l.typeOf(e.X), name, lit)
		}
		return l.typeOf(e.X).elem()
	}
	return typed{}
}

func (t typed) elem() typed {
	inner := typed{name: t.name + "[…]"}
	for _, s := range t.shapes {
		inner.shapes = append(inner.shapes, s.Elem())
	}
	return inner
}

// selectField reports a name that no use of the expression has.
func (l *loader) selectField(t typed, name string, at ast.Node) typed {
	inner := typed{name: t.name + "." + name}
	for _, s := range t.shapes {
		if field, ok := s.Field(name); ok {
			inner.shapes = append(inner.shapes, field)
		}
	}
	if t.shapes != nil && inner.shapes == nil {
		l.errs.Add(cuex.Position(at.Pos()), fault.Choices(name, t.shapes[0].Names()), "%s has no field %q", t.name, name)
	}
	return inner
}
