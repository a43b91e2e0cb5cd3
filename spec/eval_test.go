package spec_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/machine/machine/spec"
)

// choose gives the vars that pushing the door leads to, with next as its branches.
func choose(t *testing.T, next, more, vars string) (spec.Choice, error) {
	t.Helper()
	s, err := load("door", map[string]string{"door.cue": strings.Replace(door, `[{when: true, to: "open"}]`, next, 1) + more})
	if err != nil {
		t.Fatal(err)
	}
	on := s.State("closed").On
	return s.Choose(on[slices.IndexFunc(on, func(b *spec.Block) bool { return b.Event == "push" })], spec.Facts{Input: []byte(`{"who":{"name":"a"}}`), Vars: []byte(vars)})
}

func TestChoose(t *testing.T) {
	const empty = `{"tries":0,"keys":[]}`
	for _, c := range []struct{ name, next, more, vars, want string }{
		{"a later fault does not matter", `[{when: vars.tries == 0, to: "open"}, {when: vars.keys[5].id == "", to: "open"}]`, "", empty, empty},
		{"nor does an untaken set", `[{when: len(vars.keys) > 0, set: tries: div(1, len(vars.keys))}, {to: "open"}]`, "", empty, empty},
		{"set sees the old vars", `[{to: "open", set: {tries: vars.tries + 1, keys: [{id: "\(vars.tries)"}]}}]`, "", empty, `{"tries":1,"keys":[{"id":"0"}]}`},
		{"a path appends and changes", `[{to: "open", set: [{path: ["keys", 1], value: id: "b"}, {path: ["keys", 0, "id"], value: "c"}]}]`, "",
			`{"tries":0,"keys":[{"id":"a"}]}`, `{"tries":0,"keys":[{"id":"c"},{"id":"b"}]}`},
		{"no default leaks into stored data", `[{to: "open", set: tries: len(vars.m)}]`, "vars: m: *{a: 1} | {[string]: int}", `{"m":{"b":2}}`, `{"m":{"b":2},"tries":1}`},
		{"references chain", `[{when: _a.tries != _|_, to: "open", set: tries: 7}, {to: "open"}]`, "_a: _b.c\n_b: c: _d\n_d: vars", empty, `{"tries":7,"keys":[]}`},
		{"handlers see each other", `[{to: "open", set: tries: 1}]`, `states: closed: on: {kick: {_n: 1, next: [{to: "open"}]}, push: _same: kick._n, push: next: [{when: push._same == 1}]}`, empty, `{"tries":1,"keys":[]}`},
		{"a state copies another's handlers", `[{to: "open"}]`, `states: {closed: ajar, closed: on: tap: next: [{to: "ajar"}], ajar: on: push: next: [{to: "open", set: tries: 2}]}`, empty, `{"tries":2,"keys":[]}`},
		{"a handler reads the instruction", `[{to: "open"}]`, `states: closed: {instruct: "Push.", on: push: next: [{set: tries: len(instruct)}]}`, empty, `{"tries":5,"keys":[]}`},
		{"or another state's", `[{to: "open", set: tries: len(states.closed.instruct)}]`, `states: closed: instruct: "Push."`, empty, `{"tries":5,"keys":[]}`},
		{"only the instruction uses a name", `[{to: "open"}]`, "states: closed: {let word = \"Push\", X=_stop: \".\", instruct: word +\nX, doc: \"Shut.\"}", empty, empty},
		{"only another handler uses a name", `[{to: "open"}]`, `states: closed: {let n = 1, X=_m: 2, on: kick: next: [{to: "open", set: tries: n + X}]}`, empty, empty},
		{"or an alias alone", `[{to: "open"}]`, `states: closed: {X=_m: 2, on: kick: next: [{to: "open", set: tries: X}]}`, empty, empty},
		{"or a let of the file or the table", `[{to: "open"}]`, "let a = 1\nstates: {let b = 2, closed: on: kick: next: [{to: \"open\", set: tries: a + b}]}", empty, empty},
		{"an instruction spans lines", `[{to: "open"}]`, "states: closed: {instruct: \"a\" +\n\"b\", doc: \"Shut.\"}", empty, empty},
		{"states see each other", `[{to: "open", set: tries: states.open._n}]`, "states: open: _n: _more\n_more: 4", empty, `{"tries":4,"keys":[]}`},
	} {
		if got, err := choose(t, c.next, c.more, c.vars); err != nil || string(got.Vars) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got.Vars, err, c.want)
		}
	}
	for next, want := range map[string]string{
		`[{when: vars.keys[0].id == "", to: "open"}, {to: "open"}]`:            "cannot evaluate when",
		`[{when: do.oil.out.exit == 0, to: "open"}, {to: "open"}]`:             "cannot evaluate when",
		`[{to: "open", set: keys: [{id: vars.tries * 2}]}]`:                    "set does not fit",
		`[{to: "open", set: [{path: ["keys", 3], value: id: "x"}]}]`:           "outside a list of 0",
		`[{to: "open", set: keys: [{id: "x", "k\(vars.tries)": vars.tries}]}]`: `unknown key "vars.keys[0].k0"`,
	} {
		_, err := choose(t, next, "", empty)
		wantFault(t, err, ".machine/door.cue:9:", want)
	}
}

func TestOnlyAnOpenSchemaTakesAnyValue(t *testing.T) {
	const list, object = `[1, "x"]`, `{a: 1, b: "x"}`
	for _, c := range []struct {
		schema, value string
		fits          bool
	}{
		{`[...]`, list, true},
		{`*null | {...}`, object, true},
		{`*null | {...}`, list, false},
		{`[...int]`, list, false},
		{`*[] | [string, ...]`, list, false},
		{`{[string]: int, ...}`, object, false},
		{`*null | {b?: int, ...}`, object, false},
		{`*null | {[string]: int}`, object, false},
		{`*null | close({a?: int})`, object, false},
		{`*null | {[=~"^b"]: int, ...}`, object, false},
		{`*null | {...} & matchN(1, [{b?: int}])`, object, false},
		{`*null | [...] & matchN(1, [[...int]])`, list, false},
		{`*null | [...int]`, list, false},
		{"[...]\nvars: big: [...int]", list, false},
		{"{...}\nvars: big: b?: int", object, false},
		{"{...}\nvars: [=~\"^big\"]: b?: int", object, false},
		{`(*null | {...}) & (*null | {a: string, ...})`, object, false},
	} {
		_, err := choose(t, `[{to: "open", set: big: [if vars.tries == 0 {`+c.value+`}][0]}]`, "vars: big: "+c.schema, `{"tries":0,"keys":[]}`)
		if (err == nil) != c.fits {
			t.Errorf("%s in %s: %v", c.value, c.schema, err)
		}
	}
}
