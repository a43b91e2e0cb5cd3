package spec_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// Each var is a way for the block to go, or to go wrong. They are loosely typed so that it loads.
const winding = `name: "w", initial: "a"
vars: {stop: *false | _, second: *true | _, word: *"x" | _, small: *1 | _, last: *true | _, say: *"x" | _}
_limit: {n: vars.small & <5, other: 1}
states: z: final: true
states: a: {
	do: one: {
		effect: "exec"
		with: argv: ["true"]
		then: [{when: vars.stop, to: "z", say: "stopped at \(_limit.other)"}, {when: do.one.out.exit > 0, to: "z", say: vars.say}]
	}
	do: two: {effect: "exec", after: "one", when: vars.second, with: argv: [vars.word & string]}
	do: three: {effect: "exec", after: "two", when: !vars.last, with: argv: ["three", "\(_limit.other)"]}
	next: [{when: vars.last, to: "z", say: vars.say, set: small: vars.small + 1}, {to: "z", say: "else"}]
}
`

func TestOnePassMeansWhatThreeDo(t *testing.T) {
	sp, err := spec.Load(spec.Source{Files: []spec.File{{Name: "w.cue", Text: winding}}})
	if err != nil {
		t.Fatal(err)
	}
	compiled, _ := sp.Compiled()
	fields, _ := data.Parse(compiled)
	whole, err := spec.Restore(sp.Source, fields.With("slicing", []byte("{}")).JSON())
	if err != nil {
		t.Fatal(err)
	}
	changes := [][2]string{{"stop", "false"}, {"stop", "true"}, {"stop", `"yes"`}, {"second", "false"}, {"second", "null"}, {"word", "3"},
		{"small", "9"}, {"last", "false"}, {"last", "[]"}, {"say", "{}"}}
	_, first, _ := sp.Begin([]byte(`{"id": "r"}`), nil)
	outcomes := map[string]bool{}
	for _, a := range changes {
		for _, b := range changes {
			for exit := range 2 {
				vars, _ := data.Parse(first)
				f := spec.Facts{Vars: vars.With(a[0], []byte(a[1])).With(b[0], []byte(b[1])).JSON(),
					Locals: []spec.Local{{Path: []string{"states", "a", "do", "one", "out"}, Value: fmt.Appendf(nil, `{"exit": %d}`, exit)}}}
				got, want := afterOne(sp, f), afterOne(whole, f)
				if !slices.Equal(got, want) {
					t.Fatalf("with %s and exit %d, one pass gives\n%s\nand three\n%s", f.Vars, exit, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
				outcomes[strings.Join(got, "")] = true
			}
		}
	}
	if len(outcomes) < 50 {
		t.Errorf("only %d outcomes were compared", len(outcomes))
	}
}

func TestNoAnswerIsLeftOverFromAnother(t *testing.T) {
	sp, err := spec.Load(spec.Source{Files: []spec.File{{Name: "w.cue", Text: winding}}})
	if err != nil {
		t.Fatal(err)
	}
	b, out := sp.State("a").Body, []byte(`{"exit": 1}`)
	f := spec.Facts{Vars: []byte(`{"stop": true, "second": true, "word": "x", "small": 9, "last": true, "say": "x"}`),
		Locals: []spec.Local{{Path: []string{"states", "a", "do", "one", "out"}, Value: out}}}
	if _, err := sp.Lenient().ChooseAfter(b, "one", f); err != nil {
		t.Fatal(err)
	}
	if _, err := sp.ChooseAfter(b, "one", f); err == nil || !strings.Contains(err.Error(), "_limit does not hold") {
		t.Errorf("after a lenient step, a violated constraint gives %v", err)
	}
	f.Vars = []byte(`{"stop": false, "second": true, "word": "x", "small": 1, "last": true, "say": "x"}`)
	before, _ := sp.ChooseAfter(b, "one", f)
	copy(out, `{"exit": 0}`)
	if after, _ := sp.ChooseAfter(b, "one", f); before.Index != 1 || after.Index != -1 {
		t.Errorf("facts that are changed in place give the branches %d and %d", before.Index, after.Index)
	}
}

var column = regexp.MustCompile(`(\.cue:\d+):\d+`)

// afterOne asks all that a step may, in its order, once the first effect has ended.
func afterOne(sp *spec.Spec, f spec.Facts) (said []string) {
	b := sp.State("a").Body
	note := func(text string) { said = append(said, column.ReplaceAllString(text, "$1")) }
	choose := func(effect string) {
		c, err := sp.ChooseAfter(b, effect, f)
		note(fmt.Sprintf("%d %s %s %v", c.Index, c.Say, c.Vars, err))
	}
	choose("one")
	for from := 1; from < len(b.Do); from++ {
		i, with, err := sp.NextEffect(b, from, f)
		note(fmt.Sprintf("%d %s %v", i, with, err))
	}
	choose("")
	return said
}
