// Package spec loads lifecycles written in CUE, checks them, and evaluates
// their expressions for a run. It reads no network and runs no command.
package spec

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
)

// A Spec is a lifecycle that has passed every check.
// It is not safe for concurrent use.
type Spec struct {
	Graph
	Source Source

	slicing slicing
	*evaluator
}

// A loader turns one Source into a Spec, gathering every fault that it can.
type loader struct {
	*index
	prog      *program
	schema    cue.Value
	effects   cue.Value
	shapes    map[string]shape       // of the supplied fields
	places    map[*ast.Field][]shape // fields that stand for run data: data, do, gate, await
	states    map[string][]*ast.Field
	targets   []target
	following map[ast.Node]bool // references being followed, to end a cycle
	errs      Errors
}

// Load checks src and proves its rules. A fault in the spec is an [Errors].
func Load(src Source) (*Spec, error) { return load(src, false) }

func load(src Source, vet bool) (*Spec, error) {
	defer Evaluating()()
	prog, err := parseProgram(newEvaluator(), src, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	l := &loader{prog: prog, shapes: map[string]shape{}, places: map[*ast.Field][]shape{},
		states: map[string][]*ast.Field{}, following: map[ast.Node]bool{}}
	if l.checkPolicy(src); l.errs != nil {
		return nil, l.errs
	}
	settings := fact{path: []string{"settings"}, refs: []string{"$settings", "$policy"}}
	parts, err := prog.pick([]fact{settings}, []string{"$settings"}, []string{"$policy"}, []string{"settings"})
	l.index = newIndex(src, prog)
	if err != nil {
		return nil, l.suggestReferences(err)
	}
	for _, file := range slices.DeleteFunc(slices.Clone(l.files), func(f *ast.File) bool { return f == nil }) {
		if c := l.varyingComprehension(&ast.StructLit{Elts: file.Decls}); c != nil {
			return nil, fault(position(c.Pos()), "use when instead", "the structure of the spec depends on run data")
		}
	}
	l.schema, l.effects = shippedPackage(prog.ctx, "schema"), child(shippedPackage(prog.ctx, "effects"), "effect")
	if settings = l.settings(parts[0], parts[1], parts[2]); l.errs != nil {
		return nil, l.errs
	}

	// Run data is left unknown, so that no default makes an expression look constant.
	whole, err := prog.pick([]fact{settings}, nil)
	if err != nil {
		return nil, err
	}
	schemas, err := prog.pick([]fact{settings, {path: []string{"input"}, refs: []string{"$input"}}}, []string{"$input"}, []string{"$vars"})
	if err != nil {
		return nil, err
	}
	l.shapes["input"], l.shapes["vars"], l.shapes["run"] = shapeOf(schemas[0]), shapeOf(schemas[1]), l.definition("#Run")
	l.checkSchema(schemas[0], "input")
	l.checkVars(schemas[1])

	s := &Spec{Source: src, Graph: l.graph(whole[0])}
	s.Settings = settings.json
	s.link()
	sound := l.checkTargets(&s.Graph) && l.errs == nil
	l.checkReferences()
	if sound {
		newProver(&s.Graph).prove(&l.errs)
	}
	if vet {
		l.vet(&s.Graph, whole[0], sound)
	}
	if l.errs != nil {
		return nil, l.errs
	}
	s.slicing = planSlices(l.index, l.states)
	return s, nil
}

func shippedPackage(ctx *cue.Context, name string) cue.Value {
	inst := newInstance(path.Join(Module, name), name)
	files, _ := cueFiles(shipped, name)
	for _, name := range files {
		text, _ := shipped.ReadFile(name)
		file, err := parser.ParseFile(builtinPrefix+name, text)
		if err != nil {
			panic(fmt.Sprintf("shipped schema: %v", err))
		}
		inst.AddSyntax(file)
	}
	return ctx.BuildInstance(inst)
}

func (l *loader) definition(name string) shape {
	return shapeOf(l.schema.LookupPath(cue.MakePath(cue.Def(name))))
}

// settings fixes the policy values, so that a step need not evaluate them again.
func (l *loader) settings(declared, policy, merged cue.Value) fact {
	l.conform(policy, shapeOf(declared), "settings")
	l.shapes["settings"] = shapeOf(merged)
	raw, err := complete(merged, "settings")
	if errs, ok := err.(Errors); ok && l.errs == nil {
		for _, e := range errs {
			// The message starts with the setting's path.
			at, _, _ := strings.Cut(strings.TrimPrefix(e.Message, "settings."), " ")
			where := cue.ParsePath(strings.TrimSuffix(at, ":"))
			e.Pos = l.valuePos(policy.LookupPath(where))
			if e.Pos == "" {
				e.Pos = l.valuePos(declared.LookupPath(where))
			}
			l.errs = append(l.errs, e)
		}
	}
	return fact{path: []string{"settings"}, json: raw}
}

// suggestReferences adds near spellings to the compiler's errors.
func (l *loader) suggestReferences(err error) error {
	errs, ok := err.(Errors)
	if !ok {
		return err
	}
	known := slices.Clone(supplied)
	for _, f := range l.fields {
		known = append(known, labelName(f))
	}
	for i, e := range errs {
		var name string
		if _, scanErr := fmt.Sscanf(e.Message, "reference %q not found", &name); scanErr == nil {
			errs[i].Hint = Suggest(name, slices.DeleteFunc(slices.Clone(known), func(k string) bool { return k == name }))
			if name == "data" || name == "do" {
				errs[i].Hint = "declare " + name + " in the handler or state that reads it"
			} else if slices.Contains([]string{"list", "math", "path", "regexp", "strconv", "strings", "time"}, name) {
				errs[i].Hint = fmt.Sprintf("put import %q at the top of the file", name)
			}
		}
	}
	return errs
}

// compiled is what Load worked out, in the form in which it is stored.
type compiled struct {
	Graph   Graph   `json:"graph"`
	Slicing slicing `json:"slicing"`
}

// Compiled encodes s so that [Restore] need not check its source again.
func (s *Spec) Compiled() ([]byte, error) {
	return json.Marshal(compiled{s.Graph, s.slicing})
}

// Restore is the inverse of [Spec.Compiled]. It evaluates nothing.
func Restore(src Source, encoded []byte) (*Spec, error) {
	var c compiled
	if err := json.Unmarshal(encoded, &c); err != nil {
		return nil, fmt.Errorf("read the compiled spec: %w", err)
	}
	c.Graph.link()
	return &Spec{Graph: c.Graph, Source: src, slicing: c.Slicing}, nil
}

// revision goes up when Load starts to check or record something new.
const revision = 2

// Compiler names this version of the loader and its schemas. A spec compiled
// by another still runs, but is checked anew before it starts another run.
func Compiler() string {
	var schemas Source
	for _, pkg := range []string{"schema", "effects"} {
		files, _ := cueFiles(shipped, pkg)
		schemas.read(shipped, files, "", File{}) // embedded, so they are there
	}
	return fmt.Sprintf("%d-%.12s", revision, schemas.Hash())
}
