package load

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/syntax"
)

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
		if found || !ok || !syntax.IsReference(id, l.Parent[id]) {
			return !found
		}
		if name, ok := l.SuppliedName(id); ok {
			found = name != "settings"
			return false
		}
		_, imported := syntax.ImportedPackage(id)
		if _, local := id.Scope.(*ast.StructLit); local && slices.Contains(runNames, id.Name) || wide && (imported || id.Name[0] == '#' || local) {
			found = true
			return false
		}
		for _, def := range l.Definitions(id) {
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
			for _, def := range l.Definitions(e) {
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

// reachesRun is sure that f reads no run data when it says so.
func (l *loader) reachesRun(f *ast.Field) bool {
	if _, known := l.reaches[f]; !known {
		l.reaches[f] = l.Reaches(f.Value, l.namesRunData)
	}
	return l.reaches[f]
}

func (l *loader) namesRunData(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident:
		name, supplied := l.SuppliedName(n)
		return syntax.IsReference(n, l.Parent[n]) && (supplied && name != "settings" || slices.Contains(runNames, name))
	case *ast.SelectorExpr:
		name, _, _ := ast.LabelName(n.Sel)
		return name == "out" && !l.isCall(n.X) || name == "data"
	}
	return false
}

// isCall reports whether e is a function unified with its inputs.
func (l *loader) isCall(e ast.Expr) bool { return len(syntax.Operands(e)) > 1 }
