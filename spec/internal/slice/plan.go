package slice

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/syntax"
)

// A planner divides a program into units and finds what each one needs.
type planner struct {
	*syntax.Index
	tables   map[*ast.StructLit]bool // literals whose fields are states
	states   map[string][]*ast.Field
	joins    []int // the units that bring states in from elsewhere
	units    []unit
	unitOf   map[ast.Node]int
	provides map[string][]int // by syntax.TopKey, stateKey, alwaysKey or wholeKey
}

func stateKey(name string) string { return "state " + name }
func alwaysKey(pkg string) string { return "always " + pkg }
func wholeKey(pkg string) string  { return "all " + pkg }

// NewPlan is given the fields that declare each state, and each helper that stands among them.
func NewPlan(x *syntax.Index, states map[string][]*ast.Field) Plan {
	if slices.ContainsFunc(x.Files, func(f *ast.File) bool { return f != nil && !known(f) }) {
		return Plan{}
	}
	p := &planner{Index: x, tables: stateTables(x), states: states, unitOf: map[ast.Node]int{}, provides: map[string][]int{}}
	for i, file := range x.Files {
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
		if lit, nested := x.Parent[n].(*ast.StructLit); nested {
			outer := p.enclosing(lit)
			p.need(id, outer)
			if !generating[id] && isOpaque(n) {
				p.need(outer, id)
			}
		}
	}
	// A plain table is reached through its entries; anything else may add to any state.
	for _, f := range x.Top[syntax.TopKey("", "states")] {
		if lit, ok := f.Value.(*ast.StructLit); !ok || !p.tables[lit] || slices.ContainsFunc(lit.Elts, isOpaque) {
			p.joins = append(p.joins, p.unitOf[f])
		}
	}
	for _, id := range x.Refs {
		p.need(p.enclosing(id), p.targets(id)...)
		// CUE refuses a let that nothing uses, so one that cannot be left out keeps its users.
		if let, ok := id.Node.(*ast.LetClause); ok {
			if _, alone := p.unitOf[let]; !alone && p.Parent[let] != nil {
				p.need(p.enclosing(let), p.enclosing(id))
			}
		}
	}

	s := Plan{Revision: revision, Units: p.units, Roots: map[string][]int{"": p.provides[alwaysKey("")]}}
	for key := range x.Top {
		if name, own := strings.CutPrefix(key, syntax.TopKey("", "")); own && name != "" {
			s.Roots[name] = p.provides[key]
		}
	}
	for name := range states {
		s.Roots["states."+name] = p.provides[stateKey(name)]
	}
	s.Roots["states"] = p.joins
	for i := range s.Units {
		slices.Sort(s.Units[i].Needs)
		s.Units[i].Needs = slices.Compact(s.Units[i].Needs)
	}
	return s
}

// divide makes a unit of each import, top-level declaration and state.
func (p *planner) divide(i int, file *ast.File) {
	pkg := p.Src.Files[i].Package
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
		switch parent := p.Parent[n].(type) {
		case *ast.File:
			id := p.newUnit(i, n)
			p.unitOf[n] = id
			p.provide(wholeKey(pkg), id)
			if isOpaque(n) {
				p.provide(alwaysKey(pkg), id)
			} else if f, ok := n.(*ast.Field); ok {
				p.provide(syntax.TopKey(pkg, cuex.LabelName(f)), id)
			}
		case *ast.StructLit:
			if p.tables[parent] {
				id := p.newUnit(i, n)
				p.unitOf[n] = id
				p.units[id].Bare = !parent.Lbrace.IsValid()
				p.declare(id, n.(ast.Decl), parent)
			}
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
		p.provide(stateKey(cuex.LabelName(d)), id)
	case *ast.EmbedDecl:
		p.need(p.enclosing(table), id)
	case *ast.Comprehension:
		if body := cuex.DeclBody(d); body != nil {
			for _, inner := range body.Elts {
				p.declare(id, inner, table)
			}
		}
	}
}

func (p *planner) newUnit(file int, n ast.Node) int {
	u := unit{File: file, Start: n.Pos().Offset()}
	if f, ok := n.(*ast.Field); ok {
		u.End = p.Ends[f]
	} else {
		u.End = n.End().Offset()
	}
	lit, nested := p.Parent[n].(*ast.StructLit)
	rest := p.Src.Files[file].Text[u.End:]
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
		n = p.Parent[n]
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
	if pkg, ok := syntax.ImportedPackage(id); ok {
		key, ok := p.TopLevel(p.Parent[id])
		if !ok || p.provides[key] == nil {
			key = wholeKey(pkg)
		}
		return slices.Concat([]int{p.unitOf[id.Node]}, p.provides[key], p.provides[alwaysKey(pkg)])
	}
	switch id.Node.(type) {
	case *ast.ImportSpec, *ast.LetClause:
		return []int{p.enclosing(id.Node)}
	}
	if key, ok := p.TopLevel(id); ok {
		return p.provides[key]
	}
	if slices.ContainsFunc(p.Declarations(id), func(f *ast.Field) bool { return slices.Contains(p.states[id.Name], f) }) {
		return slices.Concat(p.provides[stateKey(id.Name)], p.joins)
	}
	// A comprehension's body adds its fields to the struct around it.
	scope := id.Scope
	for {
		outer, ok := p.Parent[scope].(*ast.Comprehension)
		if !ok {
			break
		}
		scope = p.Parent[outer]
	}
	switch scope := scope.(type) {
	case *ast.StructLit:
		if _, joins := p.tables[scope]; joins {
			return slices.Concat(p.provides[stateKey(id.Name)], p.joins)
		}
	case *ast.File:
		return p.provides[syntax.TopKey(p.FileOf(id).Package, id.Name)]
	}
	return nil
}
