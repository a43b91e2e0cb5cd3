package spec

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
)

// sliceable is false for the few constructs that break when their users go.
func (x *index) sliceable() bool {
	for _, f := range x.fields {
		alias, aliased := f.Label.(*ast.Alias)
		if aliased {
			_, pattern := alias.Expr.(*ast.ListLit)
			aliased = !pattern
		}
		if _, top := x.parent[f].(*ast.File); top && (aliased || f.Alias != nil) {
			return false
		}
	}
	return !slices.ContainsFunc(x.refs, func(id *ast.Ident) bool { return id.Name == "self" && id.Node == nil })
}

// isOpaque reports whether d adds fields whose names cannot be read off it.
func isOpaque[N ast.Node](d N) bool {
	switch d := ast.Node(d).(type) {
	case *ast.Field:
		return labelName(d) == ""
	case *ast.Comprehension, *ast.EmbedDecl:
		return true
	}
	return false
}

// stateTables finds the struct literals that are unified into states. One is a table
// if it is seen from nowhere else, so that dropping one of its fields changes no other.
func (x *index) stateTables() map[*ast.StructLit]bool {
	uses := map[string][]ast.Node{}
	for _, id := range x.refs {
		var ref ast.Node = id
		if pkg, ok := importedPackage(id); ok {
			if ref, ok = x.parent[id].(*ast.SelectorExpr); !ok {
				uses[wholeKey(pkg)] = append(uses[wholeKey(pkg)], id)
				continue
			}
		}
		if key, ok := x.topLevel(ref); ok {
			uses[key] = append(uses[key], ref)
		}
	}
	tables := map[*ast.StructLit]bool{}
	followed := map[string]bool{}
	var collect func(e ast.Expr, sole bool)
	follow := func(key string, sole bool) {
		if followed[key] {
			return
		}
		followed[key] = true
		pkg, _, _ := strings.Cut(key, ".")
		for _, f := range x.top[key] {
			collect(f.Value, sole && uses[wholeKey(pkg)] == nil)
		}
	}
	collect = func(e ast.Expr, sole bool) {
		for _, operand := range operands(e) {
			if lit, ok := operand.(*ast.StructLit); ok {
				tables[lit] = sole && !slices.ContainsFunc(lit.Elts, func(d ast.Decl) bool {
					f, ok := d.(*ast.Field)
					if !ok {
						return false
					}
					_, aliased := f.Label.(*ast.Alias)
					return aliased || f.Alias != nil
				})
				for _, d := range lit.Elts {
					if embed, ok := d.(*ast.EmbedDecl); ok {
						collect(embed.Expr, tables[lit])
					}
				}
			} else if key, ok := x.topLevel(operand); ok {
				follow(key, sole && len(uses[key]) == 1)
			}
		}
	}
	follow(topKey("", "states"), uses[topKey("", "states")] == nil)
	return tables
}

// handlerTables finds the literals of on whose handlers no other declaration
// can see, and gives the state that each belongs to, or "" for the lifecycle.
func (x *index) handlerTables(states map[*ast.StructLit]bool) map[*ast.StructLit]string {
	tables := map[*ast.StructLit]string{}
	for _, f := range x.fields {
		lit, ok := f.Value.(*ast.StructLit)
		if !ok || labelName(f) != "on" || f.Alias != nil || slices.ContainsFunc(lit.Elts, isOpaque) {
			continue
		}
		if _, aliased := f.Label.(*ast.Alias); aliased {
			continue
		}
		if slices.Contains(x.top[topKey("", "on")], f) {
			tables[lit] = ""
		} else if state, ok := x.stateOf(f, states); ok {
			tables[lit] = state
		}
	}
	for _, id := range x.refs {
		if id.Name == "on" {
			return nil
		}
		if lit, ok := id.Scope.(*ast.StructLit); ok {
			delete(tables, lit)
		}
	}
	return tables
}

// instructions finds the values of instruct that nothing else reads, and gives the state of each.
// They are often the largest part of a state, and its handlers do without them.
func (x *index) instructions(states map[*ast.StructLit]bool) map[ast.Node]string {
	found := map[ast.Node]string{}
	for n, parent := range x.parent {
		label, ok := n.(ast.Label)
		if !ok {
			continue
		}
		if name, _, _ := ast.LabelName(label); name != "instruct" {
			continue
		}
		f, ok := parent.(*ast.Field)
		if !ok || f.Label != label || f.Alias != nil {
			return nil
		}
		if state, ok := x.stateOf(f, states); ok {
			found[f.Value] = state
		}
	}
	return found
}

// stateOf names the state that has f as a field, if that is an entry of one of the tables.
func (x *index) stateOf(f *ast.Field, tables map[*ast.StructLit]bool) (string, bool) {
	state, ok := x.unifiedInto(x.parent[f]).(*ast.Field)
	if !ok || state.Alias != nil || strings.IndexAny(labelName(state)+"_", "_#") == 0 {
		return "", false
	}
	table, ok := x.parent[state].(*ast.StructLit)
	return labelName(state), ok && tables[table]
}

// unifiedInto gives what holds n, or holds the unification that n is an operand of.
func (x *index) unifiedInto(n ast.Node) ast.Node {
	for {
		n = x.parent[n]
		if e, ok := n.(*ast.BinaryExpr); !ok || e.Op != token.AND {
			return n
		}
	}
}
