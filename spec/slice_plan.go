package spec

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
)

// A planner divides a program into units and finds what each one needs.
type planner struct {
	*index
	tables   map[*ast.StructLit]bool   // literals whose fields are states
	events   map[*ast.StructLit]string // literals whose fields are handlers
	texts    map[ast.Node]string       // the values of instruct
	handlers map[string][]int          // those and the handlers, by rootKeys
	units    []unit
	unitOf   map[ast.Node]int
	provides map[string][]int // by topKey, stateKey, alwaysKey or wholeKey
}

func stateKey(name string) string     { return "state " + name }
func handlersKey(state string) string { return "handlers " + state }
func alwaysKey(pkg string) string     { return "always " + pkg }
func wholeKey(pkg string) string      { return "all " + pkg }

// planSlices is given the fields that declare each state.
func planSlices(x *index, states map[string][]*ast.Field) slicing {
	if !x.sliceable() {
		return slicing{}
	}
	p := &planner{index: x, tables: x.stateTables(), unitOf: map[ast.Node]int{}, provides: map[string][]int{}}
	p.events, p.texts, p.handlers = x.handlerTables(p.tables), x.instructions(p.tables), map[string][]int{}
	for i, file := range x.files {
		if file != nil {
			p.divide(i, file)
		}
	}
	generating := map[int]bool{}
	for name, origins := range states {
		for _, f := range origins {
			id := p.enclosing(f)
			p.provide(stateKey(name), id)
			generating[id] = true
		}
	}
	for n, id := range p.unitOf {
		if lit, nested := x.parent[n].(*ast.StructLit); nested {
			outer := p.enclosing(lit)
			p.need(id, outer)
			if !generating[id] && isOpaque(n) {
				p.need(outer, id)
			}
		}
	}
	for _, id := range x.refs {
		p.need(p.enclosing(id), p.targets(id)...)
		// CUE refuses a let or an alias that nothing uses, so one that cannot be left out keeps its users.
		switch id.Node.(type) {
		case *ast.LetClause, *ast.Alias, *ast.Field:
			if _, alone := p.unitOf[id.Node]; !alone && p.parent[id.Node] != nil {
				p.need(p.enclosing(id.Node), p.enclosing(id))
			}
		}
	}

	s := slicing{Units: p.units, Roots: map[string][]int{"": p.provides[alwaysKey("")]}}
	for key := range x.top {
		if name, own := strings.CutPrefix(key, topKey("", "")); own && name != "" {
			s.Roots[name] = p.provides[key]
		}
	}
	for name := range states {
		s.Roots["states."+name] = p.provides[stateKey(name)]
	}
	for key, ids := range p.handlers {
		s.Roots[key] = slices.Concat(s.Roots[key], ids)
	}
	// A plain table is reached through its entries; anything else may add to any state.
	s.Roots["states"] = nil
	for _, f := range x.top[topKey("", "states")] {
		if lit, ok := f.Value.(*ast.StructLit); !ok || !p.tables[lit] || slices.ContainsFunc(lit.Elts, isOpaque) {
			s.Roots["states"] = append(s.Roots["states"], p.unitOf[f])
		}
	}
	for i := range s.Units {
		slices.Sort(s.Units[i].Needs)
		s.Units[i].Needs = slices.Compact(s.Units[i].Needs)
	}
	return s
}

// divide makes a unit of each import, top-level declaration, state, instruction and handler.
func (p *planner) divide(i int, file *ast.File) {
	pkg := p.src.Files[i].Package
	ast.Walk(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Package, *ast.CommentGroup, *ast.Attribute, *ast.Ellipsis:
			return false
		case *ast.ImportDecl:
			for _, imp := range n.Specs {
				if n.Lparen.IsValid() {
					p.unitOf[imp] = p.newUnit(i, imp)
				} else {
					p.unitOf[imp] = p.newUnit(i, n)
				}
			}
			return false
		}
		switch parent := p.parent[n].(type) {
		case *ast.File:
			id := p.newUnit(i, n)
			p.unitOf[n] = id
			p.provide(wholeKey(pkg), id)
			if isOpaque(n) {
				p.provide(alwaysKey(pkg), id)
			} else if f, ok := n.(*ast.Field); ok {
				p.provide(topKey(pkg, labelName(f)), id)
			}
		case *ast.Field:
			if state, ok := p.texts[n]; ok {
				id := len(p.units)
				p.units = append(p.units, unit{File: i, Start: n.Pos().Offset(), End: p.ends[parent], Value: true, Needs: []int{p.enclosing(parent)}})
				p.unitOf[n] = id
				key := "states." + state + ".instruct"
				p.handlers[key] = append(p.handlers[key], id)
				p.provide(handlersKey(state), id)
			}
		case *ast.StructLit:
			state, handles := p.events[parent]
			f, named := n.(*ast.Field)
			if handles = handles && named; !handles && !p.tables[parent] {
				break
			}
			id := p.newUnit(i, n)
			p.unitOf[n] = id
			p.units[id].Bare = !parent.Lbrace.IsValid()
			if !handles {
				p.declare(id, n.(ast.Decl), parent)
				break
			}
			key := "on." + labelName(f)
			if state != "" {
				key = "states." + state + "." + key
			}
			p.handlers[key] = append(p.handlers[key], id)
			p.provide(handlersKey(state), id)
		}
		return true
	}, nil)
}

// declare notes the names that d gives to states.
func (p *planner) declare(id int, d ast.Decl, table *ast.StructLit) {
	switch d := d.(type) {
	case *ast.Field:
		if _, pattern := d.Label.(*ast.ListLit); pattern {
			p.need(p.enclosing(table), id)
		}
		p.provide(stateKey(labelName(d)), id)
	case *ast.EmbedDecl:
		p.need(p.enclosing(table), id)
	case *ast.Comprehension:
		if body := declBody(d); body != nil {
			for _, inner := range body.Elts {
				p.declare(id, inner, table)
			}
		}
	}
}

func (p *planner) newUnit(file int, n ast.Node) int {
	u := unit{File: file, Start: n.Pos().Offset()}
	if f, ok := n.(*ast.Field); ok {
		u.End = p.ends[f]
	} else {
		u.End = n.End().Offset()
	}
	lit, nested := p.parent[n].(*ast.StructLit)
	rest := p.src.Files[file].Text[u.End:]
	if after, comma := strings.CutPrefix(strings.TrimLeft(rest, " \t"), ","); comma && (!nested || lit.Lbrace.IsValid()) {
		u.End += len(rest) - len(after)
	}
	p.units = append(p.units, u)
	return len(p.units) - 1
}

func (p *planner) enclosing(n ast.Node) int {
	for {
		if id, ok := p.unitOf[n]; ok {
			return id
		}
		n = p.parent[n]
	}
}

func (p *planner) provide(key string, id int) {
	if !slices.Contains(p.provides[key], id) {
		p.provides[key] = append(p.provides[key], id)
	}
}

func (p *planner) need(id int, others ...int) {
	p.units[id].Needs = append(p.units[id].Needs, others...)
}

// targets lists the units that a reference can see.
func (p *planner) targets(id *ast.Ident) []int {
	if pkg, ok := importedPackage(id); ok {
		key, ok := p.topLevel(p.parent[id])
		if !ok || p.provides[key] == nil {
			key = wholeKey(pkg)
		}
		return slices.Concat([]int{p.unitOf[id.Node]}, p.provides[key], p.provides[alwaysKey(pkg)])
	}
	switch id.Node.(type) {
	case *ast.ImportSpec, *ast.LetClause:
		return []int{p.enclosing(id.Node)}
	}
	if key, ok := p.topLevel(id); ok {
		return p.provides[key]
	}
	// A comprehension's body adds its fields to the struct around it.
	scope := id.Scope
	for {
		outer, ok := p.parent[scope].(*ast.Comprehension)
		if !ok {
			break
		}
		scope = p.parent[outer]
	}
	switch scope := scope.(type) {
	case *ast.StructLit:
		if _, joins := p.tables[scope]; joins {
			return slices.Concat(p.provides[stateKey(id.Name)], p.provides[handlersKey(id.Name)])
		}
	case *ast.File:
		return p.provides[topKey(p.fileOf(id).Package, id.Name)]
	}
	return nil
}
