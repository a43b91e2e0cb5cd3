// Package load checks the source of a lifecycle and compiles it to a graph.
package load

import (
	"fmt"
	"maps"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/eval"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/guard"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/shape"
	"github.com/machine/machine/spec/internal/slice"
	"github.com/machine/machine/spec/internal/source"
	"github.com/machine/machine/spec/internal/syntax"
)

// A Mode says how much is checked.
type Mode int

const (
	// Pinned leaves out every refusal that the first release did not make, so that what a run pinned always loads.
	Pinned Mode = iota
	// Strict is for a spec that is about to start a run.
	Strict
	// Vet also finds the faults that need not stop a run from starting.
	Vet
)

// revision goes up when loading starts to check or record something new.
const revision = 6

// A Request is a source to load.
type Request struct {
	Source  source.Source
	Mode    Mode
	Schemas source.Source     // the packages schema and effects
	Effects map[string]string // the schemas of the host's own effects, by name
}

// Compiler names this version of the loader with r's schemas.
func (r Request) Compiler() string {
	all := r.Schemas
	for _, name := range slices.Sorted(maps.Keys(r.Effects)) {
		all.Files = append(slices.Clip(all.Files), source.File{Name: name, Text: r.Effects[name]})
	}
	return fmt.Sprintf("%d-%.12s", revision, all.Hash())
}

type result struct {
	Compiled eval.Compiled
	Warnings fault.Errors
}

var compile = guard.Define("load", Request.compile)

// Load gives a fault in the spec as a [fault.Errors].
func Load(r Request) (*eval.Spec, error) {
	out, err := compile(r)
	if err != nil {
		return nil, err
	}
	s := eval.New(r.Source, out.Compiled)
	s.Warnings = out.Warnings
	return s, nil
}

// A loader turns one source into a graph, gathering every fault that it can.
type loader struct {
	*syntax.Index
	mode      Mode
	prog      *program.Program
	schema    cue.Value
	effects   cue.Value
	shapes    map[string]shape.Shape       // of the supplied fields
	places    map[*ast.Field][]shape.Shape // fields that stand for run data: data, do, gate, await
	types     map[ast.Expr]typed
	blocks    map[*graph.Block]cue.Value
	targets   []target
	following map[ast.Node]bool // references being followed, to end a cycle
	reaches   map[*ast.Field]bool
	circular  map[*ast.Field]*ast.Ident
	checks    eval.Checks
	later     []func() // what can be checked only when all places are known
	errs      fault.List
	warnings  fault.List
}

func (r Request) compile() (result, error) {
	if len(r.Source.Files) == 0 {
		return result{}, fault.New("", "", "the spec has no files")
	}
	prog, err := program.Parse(program.NewSession(), r.Source, parser.ParseComments)
	if err != nil {
		return result{}, err
	}
	l := &loader{mode: r.Mode, prog: prog, shapes: map[string]shape.Shape{}, places: map[*ast.Field][]shape.Shape{},
		types: map[ast.Expr]typed{}, blocks: map[*graph.Block]cue.Value{},
		following: map[ast.Node]bool{}, reaches: map[*ast.Field]bool{}}
	if l.checkPolicy(r.Source); l.errs != nil {
		return result{}, l.errs.Err()
	}
	if err := l.readSchemas(r); err != nil {
		return result{}, err
	}
	settings, err := l.readSettings(r.Source)
	if err != nil {
		return result{}, err
	}

	if l.mode >= Strict {
		l.circular = l.circularFields()
	}

	// Run data is left unknown, so that no default makes an expression look constant.
	whole, err := prog.Pick([]program.Fact{settings}, nil)
	if err != nil {
		return result{}, err
	}
	schemas, err := prog.Pick([]program.Fact{settings, {Path: []string{"input"}, Refs: []string{"$input"}}}, []string{"$input"}, []string{"$vars"})
	if err != nil {
		return result{}, err
	}
	l.shapes["input"], l.shapes["vars"], l.shapes["run"] = shape.Of(schemas[0]), shape.Of(schemas[1]), l.definition("#Run")
	l.checkSchema(schemas[0], "input")
	l.checkVars(schemas[1])

	g := l.graph(whole[0])
	g.Settings = settings.JSON
	graph.Link(&g, l.mode == Pinned)
	if l.check(&g, whole[0]); l.errs != nil {
		return result{}, l.errs.Err()
	}
	return result{eval.Compiled{Graph: g, Slicing: slice.NewPlan(l.Index, l.tableEntries(whole[0])), Checks: l.checks}, fault.Errors(l.warnings)}, nil
}

// check follows edges only if the graph is sound, so that one fault is not reported as many.
func (l *loader) check(g *graph.Graph, root cue.Value) {
	sound := l.checkTargets(g) && l.errs == nil
	l.checkReferences()
	if sound {
		l.errs = append(l.errs, graph.Prove(g)...)
	}
	if l.mode >= Strict {
		for _, check := range l.later {
			check()
		}
		l.checkComparisons()
		l.checkResults(g, root)
	}
	if l.mode == Vet {
		l.vet(g, root, sound)
	}
}

func (l *loader) tableEntries(root cue.Value) slice.Entries {
	entries := slice.Entries{"states": {}, "on": {}}
	for table, declared := range entries {
		for _, e := range fieldsOf(cuex.Child(root, table)) {
			declared[e.name] = l.Origins(e.value)
		}
		for name, v := range cuex.Helpers(cuex.Child(root, table)) {
			declared[name] = l.Origins(v)
		}
	}
	return entries
}
