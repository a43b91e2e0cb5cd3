package testscript

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"cuelang.org/go/cue"
	cuebuild "cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/machine/machine/spec"
)

// TestReleasedNames requires all that names.txt lists. That file says how to read it.
func TestReleasedNames(t *testing.T) {
	frozen, err := txtar.ParseFile("testdata/release/names.txt")
	if err != nil || len(frozen.Files) == 0 {
		t.Fatalf("names.txt lists nothing: %v", err)
	}
	for _, section := range frozen.Files {
		t.Run(section.Name, func(t *testing.T) {
			var check func(subject, names string) error
			if name, ok := strings.CutPrefix(section.Name, "package "); ok {
				check = packageChecker(t, name)
			} else {
				check = builtinChecker(builtin(t, section.Name))
			}
			for line := range strings.Lines(string(section.Data)) {
				subject, names, _ := strings.Cut(strings.TrimSpace(line), ": ")
				if err := check(subject, names); err != nil {
					t.Errorf("%s: %v", subject, err)
				}
			}
		})
	}
}

func missing(released string, now []string) error {
	if gone := slices.DeleteFunc(strings.Fields(released), func(n string) bool { return slices.Contains(now, n) }); len(gone) > 0 {
		return fmt.Errorf("lacks %s", strings.Join(gone, " "))
	}
	return nil
}

func builtinChecker(g *spec.Graph) func(subject, names string) error {
	now := namesOf(g)
	return func(subject, names string) error {
		if subject == "vars" {
			return readsVars(g, strings.Fields(names))
		} else if setting, ok := strings.CutPrefix(subject, "setting "); ok {
			return keeps(fmt.Appendf(nil, "{%q: %s}", setting, names), g.Settings)
		}
		return missing(names, now[subject])
	}
}

// namesOf lists a lifecycle's names under the subjects of names.txt.
func namesOf(g *spec.Graph) map[string][]string {
	names := map[string][]string{}
	add := func(subject string, more ...string) { names[subject] = append(names[subject], more...) }
	keys := func(subject string, args *spec.Args) {
		if args != nil {
			add(subject, slices.Concat(args.Required, args.Optional)...)
		}
	}
	keys("input", &g.Input)
	for _, r := range g.Rules {
		add("rules", r.Name)
	}
	for _, s := range g.States {
		if s.Gate == nil {
			add("states with no gate", s.Name)
			continue
		}
		add("states with a gate", s.Name)
		keys("keys of approve at gate of "+s.Name, s.Gate.Args)
		keys("keys of reject at gate of "+s.Name, s.Gate.Reject.Args)
	}
	for _, n := range g.Nodes() {
		if !n.Gate && g.State(n.State).Kind == spec.Automatic {
			continue
		}
		for _, h := range g.Handlers(n) {
			add("events at "+n.String(), h.Event)
			keys("keys of "+h.Event+" at "+n.String(), h.Args)
		}
	}
	return names
}

// readsVars loads a policy file that reads each of vars, as the loader refuses one that is not declared.
func readsVars(g *spec.Graph, vars []string) error {
	open := g.States[slices.IndexFunc(g.States, func(s *spec.State) bool { return s.Gate == nil && s.Kind == spec.Final })]
	policy := fmt.Sprintf("states: %q: gate: {ask: \"?\", reject: next: [{deny: \"\\(len([vars.%s]))\"}]}\n", open.Name, strings.Join(vars, ", vars."))
	src, err := spec.Named(fstest.MapFS{path.Join(spec.Folder, g.Name+".cue"): {Data: []byte(policy)}}, g.Name)
	if err == nil {
		_, err = spec.Load(src)
	}
	return err
}

func packageChecker(t *testing.T, name string) func(subject, names string) error {
	root := cuecontext.New().BuildInstance(shippedInstance(t, name))
	return func(subject, names string) error {
		v := root
		for _, sel := range cue.ParsePath(subject).Selectors()[1:] {
			v = fieldsOf(v)[sel.String()]
		}
		var now []string
		for label := range fieldsOf(v) {
			now = append(now, label)
		}
		return missing(names, now)
	}
}

// fieldsOf gives all fields but hidden ones, by label.
func fieldsOf(v cue.Value) map[string]cue.Value {
	fields := map[string]cue.Value{}
	if !v.Exists() {
		return fields
	}
	if all, err := v.Fields(cue.Definitions(true), cue.Optional(true)); err == nil {
		for all.Next() {
			fields[strings.TrimRight(all.Selector().String(), "?!")] = all.Value()
		}
	}
	return fields
}

func shippedInstance(t *testing.T, name string) *cuebuild.Instance {
	inst := cuebuild.NewContext().NewInstance(name, func(_ token.Pos, imported string) *cuebuild.Instance {
		if name, ok := strings.CutPrefix(imported, spec.Module+"/"); ok {
			return shippedInstance(t, name)
		}
		return nil
	})
	inst.ImportPath = path.Join(spec.Module, name)
	files, _ := fs.Glob(spec.Shipped(), name+"/*.cue")
	for _, name := range files {
		text, _ := fs.ReadFile(spec.Shipped(), name) // embedded, so it is there
		file, err := parser.ParseFile(name, text)
		if err != nil {
			t.Fatal(err)
		}
		inst.AddSyntax(file)
	}
	if err := inst.Complete(); err != nil {
		t.Fatal(err)
	}
	return inst
}
