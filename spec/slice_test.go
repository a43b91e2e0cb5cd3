package spec_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// A writer makes up a spec whose parts read each other in as many ways as CUE has.
// Each state sN has a number _n and a handler that says some numbers.
type writer struct {
	*rand.Rand
	states int
	decls  []string
}

func (w *writer) one(forms ...string) string { return forms[w.IntN(len(forms))] }

func (w *writer) add(format string, args ...any) string {
	name := fmt.Sprint(len(w.decls))
	w.decls = append(w.decls, strings.ReplaceAll(fmt.Sprintf(format, args...), "@", name))
	return name
}

// number gives an expression, and declares what that needs. Declarations of one helper may lie far apart.
func (w *writer) number(depth int) string {
	if depth == 0 {
		return w.one("1", "vars.n", "input.n", "settings.n", "len(vars)", "len(input.long)")
	}
	inner := w.number(depth - 1)
	switch w.IntN(10) {
	case 0:
		return "_h" + w.add("_h@: %s", inner)
	case 1:
		return "l" + w.add("let l@ = %s", inner)
	case 2:
		return "#D" + w.add("#D@: v: *0 | int\n#D@: v: %s", inner) + ".v"
	case 3:
		return "_h" + w.add("_h@: *0 | int\nif settings.n > 0 {_h@: %s}", inner)
	case 4:
		return "_h" + w.add("_h@: *0 | int\nfor k in [1] {_h@: _g@, _g@: *0 | int}\n_g@: %s", inner)
	case 5:
		return "len(_m" + w.add("_m@: a: %s\n_m@: b: 2", inner) + ")"
	case 6:
		return "strconv.Atoi(\"\\(" + inner + ")\")"
	case 7:
		return "_h" + w.add("_b@: settings.n != _|_\n_h@: [if _b@ {%s}][0]", inner)
	case 8:
		return "(_f" + w.add("_f@: {in: _, out: in + %s}", inner) + " & {in: 1}).out"
	}
	return "(" + inner + " + " + w.number(depth-1) + ")"
}

// declare adds some fields to states.
func (w *writer) declare(fields string) { w.declareIn("states", fields) }

func (w *writer) declareIn(table, fields string) {
	forms := []string{
		"states: {%s}", "states: {%s}", "states: {%s}",
		"states: _t@\n_t@: {%s}",
		"states: {_t@}\n_t@: {%s}",
		"states: _t@ & {}\n_t@: _u@\n_u@: {%s}",
		"states: {if settings.n > 0 {%s}}",
		"if settings.n > 0 {states: {%s}}",
		"states: t@\nlet t@ = {%s}",
		"states: _t@.inner\n_t@: inner: {%s}",
		"states: and([{%s}, {}])",
	}
	if w.IntN(40) == 0 { // these turn slicing off
		forms = []string{"{states: {%s}}", "_t@\n_t@: states: {%s}", "states: X@={%s, _x@: len(X@)}"}
	}
	w.add(strings.ReplaceAll(w.one(forms...), "states", table), fields)
}

func (w *writer) state(i int) {
	self, other := fmt.Sprint("s", i), fmt.Sprint("s", w.IntN(w.states))
	switch number := w.number(w.IntN(3)); w.IntN(5) {
	case 0:
		w.declare(fmt.Sprintf(`[=~"^%s$"]: _n: %s`, self, number))
	case 1:
		w.declare(fmt.Sprintf(`for k in ["%s"] {(k): _n: %s}`, self, number))
	case 2:
		w.declare(fmt.Sprintf(`"s\(%d)": _n: %s`, i, number))
	case 3:
		w.declare(fmt.Sprintf(`%s: _n: #p%d, #p%[2]d: *0 | int`, self, i))
		w.declare(fmt.Sprintf(`#p%d: %s`, i, number))
	default:
		w.declare(fmt.Sprintf(`%s: {let v = %s, _n: v}`, self, number))
	}
	var beside, read string
	switch w.IntN(12) {
	case 0, 1, 2:
		beside, read = other+": _n: *0 | int, ", other+"._n"
	case 3, 4:
		beside, read = other+": {}, ", "[if "+other+".on.go != _|_ {1}, 0][0]"
	case 5:
		read = w.one("states."+other+"._n", "len(states)", `states["`+other+`"]._n`)
	default:
		read = w.number(w.IntN(3))
	}
	target := fmt.Sprint("s", i+1)
	w.declare(fmt.Sprintf(`%s%s: {_n: *0 | int, instruct: "\(_n)", on: go: next: [{to: %q, say: "\(_n) \(%s)", set: n: vars.n + 1}]}`, beside, self, target, read))
}

func generate(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 1))}
	w.states = 2 + w.IntN(3)
	for i := range w.states {
		w.state(i)
	}
	w.add("states: s%d: final: true", w.states)
	w.add(`summary: n: %s`, w.number(2))
	w.declareIn("on", fmt.Sprintf(`look: {_n: *0 | int, next: [{say: "\(_n) \(%s)"}]}`, w.number(2)))
	w.declareIn("on", fmt.Sprintf(`%s: _n: %s`, w.one("look", `[=~"^l"]`, `"\("look")"`), w.number(1)))
	w.declareIn("on", fmt.Sprintf(`look: _n: *0 | int, peek: next: [{say: "\(%s)"}]`, w.one("look._n", "look._n", "look.next[0].say", "on.look._n", "len(on)")))
	w.add(`name: "g", initial: "s0", settings: n: *2 | int, input: {n: *3 | int, long: *(300 * "x") | string}, vars: {n: *4 | int, long: *input.long | string}`)
	w.add(`_used: strconv.Atoi("1")`)
	w.Shuffle(len(w.decls), func(i, j int) { w.decls[i], w.decls[j] = w.decls[j], w.decls[i] })
	return "import \"strconv\"\n" + strings.Join(w.decls, "\n") + "\n"
}

// everything evaluates each part of sp.
func everything(sp *spec.Spec) (said []string) {
	note := func(what, value string, err error) {
		said = append(said, fmt.Sprintf("%s: %s, failing: %t", what, value, err != nil))
	}
	input, vars, err := sp.Begin([]byte(`{"id": "r"}`), nil)
	note("start", string(data.Lookup(vars, "n")), err)
	f := spec.Facts{Input: input, Vars: vars}
	for _, b := range sp.Blocks() {
		c, err := sp.Choose(b, f)
		note(b.BranchID(c.Index), c.Say+string(data.Lookup(c.Vars, "n")), err)
	}
	for _, n := range sp.Nodes() {
		v, err := sp.View(n, f)
		note(n.State, v.Instruct+string(v.Summary), err)
	}
	return said
}

var specs = flag.Uint64("specs", 300, "how many specs to generate")

func TestSlicesMeanWhatTheWholeDoes(t *testing.T) {
	var sliced uint64
	for seed := range *specs {
		text := generate(seed)
		sp, err := spec.Load(spec.Source{Files: []spec.File{{Name: "g.cue", Text: text}}})
		if err != nil {
			t.Fatalf("seed %d:\n%s\ndoes not load: %v", seed, text, err)
		}
		compiled, _ := sp.Compiled()
		fields, _ := data.Parse(compiled)
		if string(data.Lookup(fields.Get("slicing"), "revision")) != "0" {
			sliced++
		}
		whole, err := spec.Restore(sp.Source, fields.With("slicing", []byte("{}")).JSON())
		if err != nil {
			t.Fatal(err)
		}
		if got, want := everything(sp), everything(whole); !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n%s\nslices give\n%s\nand the whole\n%s", seed, text, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	if sliced < *specs/2 {
		t.Errorf("only %d of %d specs were sliced", sliced, *specs)
	}
}

func TestAnotherRevisionsPlanIsIgnored(t *testing.T) {
	sp, err := loadText(`states: a: on: go: next: [{to: "z", say: "whole"}]`)
	if err != nil {
		t.Fatal(err)
	}
	compiled, _ := sp.Compiled()
	fields, _ := data.Parse(compiled)
	// This plan would leave the whole file out.
	old, _ := spec.Restore(sp.Source, fields.With("slicing", []byte(`{"units": [{"f": 0, "s": 0, "e": 1}], "roots": {}}`)).JSON())
	if c, err := old.Choose(old.State("a").On[0], spec.Facts{}); c.Say != "whole" {
		t.Errorf("got %+v, %v", c, err)
	}
}
