package slice

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/machine/machine/spec/internal/syntax"
)

// A planner divides a program into units and finds what each one needs.
type planner struct {
	*syntax.Index
	entries  Entries
	tableOf  map[*ast.StructLit]string // the literals that are unified into a table
	divided  map[*ast.StructLit]bool   // those of them whose declarations are units
	joins    map[string][]int          // for each table, the units that bring entries in from elsewhere
	units    []unit
	unitOf   map[ast.Node]int
	provides map[string][]int // by syntax.TopKey, tableKey, alwaysKey or wholeKey
}

// Entries holds, for states and on, the fields that declare each entry and each helper among them.
type Entries map[string]map[string][]*ast.Field

func tableKey(table, name string) string { return "entry " + entryKey(table, name) }
func alwaysKey(pkg string) string        { return "always " + pkg }
func wholeKey(pkg string) string         { return "all " + pkg }

// NewPlan gives the zero Plan for a spec that it cannot be sure of.
func NewPlan(x *syntax.Index, entries Entries) Plan {
	if slices.ContainsFunc(x.Files, func(f *ast.File) bool { return f != nil && !known(f) }) {
		return Plan{}
	}
	p := &planner{Index: x, entries: entries, tableOf: map[*ast.StructLit]string{}, divided: map[*ast.StructLit]bool{},
		joins: map[string][]int{}, unitOf: map[ast.Node]int{}, provides: map[string][]int{}}
	for _, table := range tableNames {
		for lit, sole := range literalsOf(x, table) {
			p.tableOf[lit], p.divided[lit] = table, sole
		}
	}
	for i, file := range x.Files {
		if file != nil {
			p.divide(i, file)
		}
	}
	p.linkEntries()
	p.linkReferences()
	return p.plan()
}

// linkEntries gives each entry of a table all that may add to it.
func (p *planner) linkEntries() {
	generating := map[int]bool{}
	for _, table := range tableNames {
		for name, origins := range p.entries[table] {
			for _, f := range origins {
				p.provide(tableKey(table, name), p.enclosing(f))
				generating[p.enclosing(f)] = true
			}
		}
		// A plain literal is reached through its entries; anything else may add to any.
		for _, f := range p.Top[syntax.TopKey("", table)] {
			if lit, ok := f.Value.(*ast.StructLit); !ok || !p.divided[lit] || slices.ContainsFunc(lit.Elts, addsUnnamed) {
				p.joins[table] = append(p.joins[table], p.unitOf[f])
			}
		}
	}
	for n, id := range p.unitOf {
		if lit, nested := p.Parent[n].(*ast.StructLit); nested {
			outer := p.enclosing(lit)
			p.need(id, outer)
			if !generating[id] && addsUnnamed(n) {
				p.need(outer, id)
			}
		}
	}
}

func (p *planner) linkReferences() {
	for _, id := range p.Refs {
		p.need(p.enclosing(id), p.targets(id)...)
		// CUE refuses a let that nothing uses, so one that cannot be left out keeps its users.
		if let, ok := id.Node.(*ast.LetClause); ok {
			if _, alone := p.unitOf[let]; !alone && p.Parent[let] != nil {
				p.need(p.enclosing(let), p.enclosing(id))
			}
		}
	}
}

func (p *planner) plan() Plan {
	s := Plan{Revision: revision, Units: p.units, Roots: map[string][]int{"": p.provides[alwaysKey("")]}}
	for key := range p.Top {
		if name, own := strings.CutPrefix(key, syntax.TopKey("", "")); own && name != "" {
			s.Roots[name] = p.provides[key]
		}
	}
	for _, table := range tableNames {
		s.Roots[table] = p.joins[table]
		for name := range p.entries[table] {
			s.Roots[entryKey(table, name)] = p.provides[tableKey(table, name)]
		}
	}
	for i := range s.Units {
		slices.Sort(s.Units[i].Needs)
		s.Units[i].Needs = slices.Compact(s.Units[i].Needs)
	}
	return s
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
	var found []int
	entry := func(table string) { found = slices.Concat(found, p.provides[tableKey(table, id.Name)], p.joins[table]) }
	for _, table := range tableNames {
		if slices.ContainsFunc(p.Declarations(id), func(f *ast.Field) bool { return slices.Contains(p.entries[table][id.Name], f) }) {
			entry(table)
		}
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
		if table, joins := p.tableOf[scope]; joins {
			entry(table)
		}
	case *ast.File:
		return p.provides[syntax.TopKey(p.FileOf(id).Package, id.Name)]
	}
	return found
}
