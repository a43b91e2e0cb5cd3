package spec

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// CUE takes a misspelt field of an open struct for one that may still come,
// so references to run data are checked on the syntax.

// place records that the fields which declare v stand for run data of shape s.
func (l *loader) place(v cue.Value, s shape) {
	for _, f := range l.origins(v) {
		l.places[f] = append(l.places[f], s)
	}
}

// typed is what is known of an expression: one shape for each use of it.
type typed struct {
	name   string
	shapes []shape
}

func (l *loader) checkReferences() {
	known := map[ast.Expr]typed{}
	for _, id := range l.refs {
		var chain ast.Expr = id
		for {
			switch outer := l.parent[chain].(type) {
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
		l.typeOf(chain, known)
	}
}

func (l *loader) typeOf(e ast.Expr, known map[ast.Expr]typed) (t typed) {
	if t, ok := known[e]; ok {
		return t
	}
	known[e] = typed{} // ends a cycle
	defer func() { known[e] = t }()

	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.typeOf(e.X, known)
	case *ast.Ident:
		if name, ok := l.suppliedName(e); ok {
			return typed{name, []shape{l.shapes[name]}}
		}
		for _, f := range l.declarations(e) {
			if shapes := l.places[f]; shapes != nil {
				return typed{e.Name, shapes}
			}
		}
		defs := l.definitions(e)
		if len(defs) != 1 {
			return typed{}
		}
		if loop, ok := e.Scope.(*ast.ForClause); ok {
			if e.Node != ast.Node(loop.Value) {
				return typed{}
			}
			return l.typeOf(defs[0], known).elem()
		}
		return l.typeOf(defs[0], known)
	case *ast.SelectorExpr:
		name, _, _ := ast.LabelName(e.Sel)
		if id, ok := e.Sel.(*ast.Ident); !ok || !strings.ContainsAny(id.Name[:1], "_#") {
			return l.selectField(l.typeOf(e.X, known), name, e.Sel)
		}
	case *ast.IndexExpr:
		if lit, ok := e.Index.(*ast.BasicLit); ok && strings.HasPrefix(lit.Value, `"`) {
			name, _, _ := ast.LabelName(lit)
			return l.selectField(l.typeOf(e.X, known), name, lit)
		}
		return l.typeOf(e.X, known).elem()
	}
	return typed{}
}

func (t typed) elem() typed {
	inner := typed{name: t.name + "[…]"}
	for _, s := range t.shapes {
		inner.shapes = append(inner.shapes, s.elem())
	}
	return inner
}

// selectField reports a name that no use of the expression has.
func (l *loader) selectField(t typed, name string, at ast.Node) typed {
	inner := typed{name: t.name + "." + name}
	for _, s := range t.shapes {
		if field, ok := s.field(name); ok {
			inner.shapes = append(inner.shapes, field)
		}
	}
	if t.shapes != nil && inner.shapes == nil {
		l.errs.add(position(at.Pos()), choices(name, t.shapes[0].names()), "%s has no field %q", t.name, name)
	}
	return inner
}

// runNames are the fields that hold run data wherever they stand.
var runNames = []string{"data", "do", "gate", "await"}

// readsRun reports whether n reads run data. When it is not wide it is sure
// of that; when it is wide, of the opposite.
func (l *loader) readsRun(n ast.Node, wide bool) bool {
	return l.reads(n, wide, map[ast.Node]bool{})
}

func (l *loader) reads(n ast.Node, wide bool, seen map[ast.Node]bool) (found bool) {
	if seen[n] {
		return false
	}
	seen[n] = true
	ast.Walk(n, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if found || !ok || !isReference(id, l.parent[id]) {
			return !found
		}
		if name, ok := l.suppliedName(id); ok {
			found = name != "settings"
			return false
		}
		_, imported := importedPackage(id)
		if _, local := id.Scope.(*ast.StructLit); local && slices.Contains(runNames, id.Name) || wide && (imported || id.Name[0] == '#' || local) {
			found = true
			return false
		}
		for _, def := range l.definitions(id) {
			// Only a part of a literal may be meant.
			if _, literal := def.(*ast.StructLit); wide || !literal {
				if _, list := def.(*ast.ListLit); wide || !list {
					found = found || l.reads(def, wide, seen)
				}
			}
		}
		return false
	}, nil)
	return found
}

// varyingComprehension finds a comprehension that adds to e's own fields or
// elements, or to those of its elements, by a condition on run data.
func (l *loader) varyingComprehension(e ast.Node) *ast.Comprehension {
	var parts []ast.Node
	switch e := e.(type) {
	case *ast.ParenExpr:
		parts = append(parts, e.X)
	case *ast.BinaryExpr:
		parts = append(parts, e.X, e.Y)
	case *ast.EmbedDecl:
		parts = append(parts, e.Expr)
	case *ast.Ident:
		if _, loop := e.Scope.(*ast.ForClause); !loop && !l.following[e] {
			l.following[e] = true
			defer delete(l.following, e)
			for _, def := range l.definitions(e) {
				parts = append(parts, def)
			}
		}
	case *ast.StructLit:
		for _, d := range e.Elts {
			parts = append(parts, d)
		}
	case *ast.ListLit:
		for _, d := range e.Elts {
			parts = append(parts, d)
		}
	case *ast.Comprehension:
		for _, clause := range e.Clauses {
			if _, let := clause.(*ast.LetClause); !let && l.readsRun(clause, false) {
				return e
			}
		}
		parts = append(parts, e.Value)
	}
	for _, part := range parts {
		if c := l.varyingComprehension(part); c != nil {
			return c
		}
	}
	return nil
}
