package spec

import (
	"fmt"
	"strings"
	"testing"
)

// wantVet checks that text loads, and that Vet finds the one fault that is wanted, or with "" none.
func wantVet(t *testing.T, text, want string) {
	t.Helper()
	src := Source{Files: []File{{Name: "s.cue", Text: `name: "s", initial: "a"` + "\n" + text}}}
	if _, err := Load(src); err != nil {
		t.Errorf("%s\ndoes not load: %v", text, err)
		return
	}
	_, err := Vet(src)
	errs, _ := err.(Errors)
	if want == "" && err != nil || want != "" && (len(errs) != 1 || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s\ngot %v\nwant %q", text, err, want)
	}
}

func TestVetEnds(t *testing.T) {
	const start = `states: {a: on: {go: next: [{to: "b"}], quit: next: [{to: "z"}]}, z: final: true}` + "\n"
	const abort = `on: abort: next: [{to: "z"}]` + "\n"
	const waits = `states: {b: on: go: next: [{to: "c"}], c: next: [{to: "b"}]}`
	for text, want := range map[string]string{
		waits:         `no end can be reached from "b", "c"`,
		abort + waits: "",
		abort + `states: {b: next: [{to: "c"}], c: next: [{to: "d"}], d: next: [{to: "c"}]}`:                               `has no exit: "c", "d"`,
		`states: {b: next: [{to: "c"}], c: next: [{when: run.id == "x", to: "a"}, {to: "b"}]}`:                             "",
		`states: {b: next: [{to: "c"}], c: {gate: {ask: "?", reject: "a"}, next: [{to: "b"}]}}`:                            "",
		`states: {b: next: [{to: "c"}], c: {do: x: {effect: "file.read", with: path: "x"}, fail: "a", next: [{to: "b"}]}}`: "",
	} {
		wantVet(t, start+text, want)
	}
}

func TestVetHiddenBranches(t *testing.T) {
	const spec = `vars: {n: *0 | number, s: *"" | string, p: *false | bool, q: *false | bool}
settings: always: *true | bool
_over: {#n: _, when: vars.n > #n}
states: z: final: true
states: a: on: go: {data: k: int, next: [%s]}
states: a: on: quit: next: [{to: "z"}]`
	for branches, hidden := range map[string]bool{
		`{}, {when: vars.p}`:                                       true,
		`{when: true}, {}`:                                         true,
		`{when: vars.p}, {when: vars.p && vars.q}`:                 true,
		`{when: vars.p && vars.q}, {when: vars.p}`:                 false,
		`{when: vars.p || vars.q}, {when: vars.q == true}`:         true,
		`{when: vars.p}, {when: !vars.p}, {}`:                      true,
		`{when: data.k > 1}, {when: data.k >= 3}`:                  true,
		`{when: data.k >= 3}, {when: data.k > 1}`:                  false,
		`{when: vars.n <= 1}, {when: vars.n >= 2}, {}`:             false,
		`{when: vars.s != "a"}, {when: vars.s == "b"}`:             true,
		`{when: vars.s == "a"}, {when: vars.s == "b"}, {}`:         false,
		`{when: vars.n < data.k}, {when: vars.n >= data.k}, {}`:    true,
		`{when: len(vars.s) == 0}, {when: len(vars.s)==0}`:         true,
		`{when: vars.s =~ "a"}, {when: vars.s =~ "b"}`:             false,
		`{when: vars.n > 2 && vars.n < 1}`:                         true,
		`{when: settings.always}, {}`:                              false,
		`for k in [1, 2] {when: vars.n == k}`:                      false,
		`_over & {#n: 2}, _over & {#n: 1}`:                         false,
		`{_k: 1, when: vars.n == _k}, {_k: 2, when: vars.n == _k}`: false,
		`for k in [1, 2] {let m = k, when: vars.n == m}`:           false,
		`for k in [1, 2] {when: vars.s == "\(k)"}`:                 false,
	} {
		wantVet(t, fmt.Sprintf(spec, branches), map[bool]string{true: "this branch is never taken"}[hidden])
	}
}

func TestVetThenThatTakesEveryCase(t *testing.T) {
	const spec = `vars: p: *false | bool
states: z: final: true
states: a: {do: x: {effect: "file.read", with: path: "x", %s}, next: "z"}`
	for effect, hides := range map[string]bool{
		`then: [{to: "z"}]`: true,
		`then: [{when: x.out.exists, to: "z"}, {when: !x.out.exists, to: "z"}]`: true,
		`then: [{when: x.out.exists, to: "z"}]`:                                 false,
		`when: vars.p, then: [{to: "z"}]`:                                       false,
	} {
		wantVet(t, fmt.Sprintf(spec, effect), map[bool]string{true: `nothing after effect "x" is ever reached`}[hides])
	}
}

func TestVetWarnsOfThenThatSkipsARulesWork(t *testing.T) {
	const spec = `name: "s", initial: "a", rules: tested: {to: "z", through: "t"}
_read: {effect: "file.read", with: path: "x"}
states: {a: on: go: next: "t", z: final: true, t: {do: {%s}, next: "z"}}`
	for do, warns := range map[string]bool{
		`x: _read & {then: [{when: x.out.exists, to: "z"}]}, y: _read`:                    true,
		`x: _read & {then: [{when: x.out.exists, to: "a"}]}, y: _read`:                    false,
		`x: _read, y: _read & {then: [{when: y.out.exists, to: "z"}]}`:                    false,
		`x: _read & {then: [{when: x.out.exists, to: "z"}]}, y: _read & {when: x.out.ok}`: false,
	} {
		sp, err := Vet(Source{Files: []File{{Name: "s.cue", Text: fmt.Sprintf(spec, do)}}})
		if err != nil {
			t.Fatalf("%s\n%v", do, err)
		}
		if got := len(sp.Warnings) > 0; got != warns || got && !strings.Contains(sp.Warnings.Error(), `leaves t before effect "y" has run`) {
			t.Errorf("%s\nwarnings: %v", do, sp.Warnings)
		}
	}
}

func TestVetReturns(t *testing.T) {
	const spec = `vars: {s: *"" | string, more: {...}}
format: {key: "status", common: work: string, outcomes: {done: tries: int, blocked: {why: =~"^[a-z]+$", detail?: string}}}
states: a: next: [{to: "z"}]
states: z: {final: true, returns: {%s}}`
	for returns, want := range map[string]string{
		`status: "done", work: vars.s, tries: "3"`:                               "",
		`status: "dnoe", work: "w", tries: 1`:                                    `status cannot be "dnoe"`,
		`work: "w", tries: 1`:                                                    "status is missing",
		`status: "done", work: vars.s`:                                           "tries is missing",
		`status: "done", work: "w", tries: 1, why: vars.s`:                       "why is forbidden with status: done",
		`status: "done", work: "w", tries: "many"`:                               "tries takes a whole number",
		`status: "blocked", work: "w", why: "No"`:                                "s.cue:5:71: the returns of state z do not fit the format: why: invalid value",
		`status: "blocked", work: "w", why: vars.s`:                              "",
		`status: vars.s, work: "w", why: "no"`:                                   "",
		`status: vars.s, work: "w", why: "no", tries: 1`:                         "is forbidden",
		`status: "done", work: "w", vars.more`:                                   "",
		`status: "done", work: "w", if vars.s != "" {tries: 1}`:                  "",
		`status: "done", work: "w", tries: 1, if vars.more.x == _|_ {why: "no"}`: "",
	} {
		wantVet(t, fmt.Sprintf(spec, returns), want)
	}
}
