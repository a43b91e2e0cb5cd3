package spec_test

import (
	"testing"

	"github.com/machine/machine/spec"
)

func loadText(text string) (*spec.Spec, error) { return spec.Load(textSource(text)) }

func textSource(text string) spec.Source {
	const frame = `
name: "s", initial: "a", input: n: *1 | int, vars: k: *1 | int, states: z: final: true
_true: {effect: "exec", with: argv: ["true"]}`
	return spec.Source{Files: []spec.File{{Name: "s.cue", Text: text + frame}}}
}

// Each of these would go wrong in a run. A run that has pinned one still loads it.
func TestFaultsThatOnlyARunWouldMeet(t *testing.T) {
	const testing = `states: a: on: go: next: "t", rules: r: {to: "z", through: "t"}, `
	for text, want := range map[string]string{
		`states: a: {do: {u: {effect: "exec", with: argv: [t.out.stdout]}, t: _true}, next: "z"}`:                       `1:51: effect "t" has not run`,
		`states: a: {let o = do.t.out, do: {u: _true & {when: o.exit == 0}, t: _true}, next: "z"}`:                      `effect "t" has not run`,
		`states: a: {do: {u: _true & {then: [{when: t.out.exit == 0, to: "z"}]}, t: _true}, next: "z"}`:                 `effect "t" has not run`,
		`states: {a: {do: t: _true, next: "b"}, b: next: [{when: a.do.t.out != _|_, to: "a"}, {to: "z"}]}`:              `the out of "t" is not there`,
		`states: a: {instruct: on.go.do.t.out.stdout, on: go: {do: t: _true, next: "z"}}`:                               `the out of "t" is not there`,
		`states: {a: {await: runs: [], next: "b"}, b: next: [{when: a.await.out.total > 0, to: "a"}, {to: "z"}]}`:       `the out of "await" is not there`,
		`states: a: {do: t: _true, next: [{to: "z", set: k: do.t.out.stdout}]}`:                                         "vars.k must be a whole number, not text",
		`states: a: next: [{to: "z", set: [{path: ["k"], value: "\(input.n)"}]}]`:                                       "must be a whole number, not text",
		`states: a: {do: t: {effect: "exec", with: argv: ["echo", input.n]}, next: "z"}`:                                "exec.argv[1] must be text, not a whole number",
		`states: a: on: go: next: [{when: input.n + 1, to: "z"}]`:                                                       "when must be true or false, not a number",
		`states: a: {instruct: ["a", vars.k], on: go: next: "z"}`:                                                       "instruct[1] must be text",
		`states: a: {do: t: _true & {with: timeout: "5 minutes"}, next: "z"}`:                                           `write a duration such as "90s"`,
		`settings: t: "5", states: a: {do: t: {effect: "check", with: {command: "x", timeout: settings.t}}, next: "z"}`: `check.timeout: invalid value "5"`,
		`states: a: {gate: {ask: [], reject: "z"}, next: "z"}`:                                                          "ask has no line",
		`drive: timeout: "1 day", states: a: next: "z"`:                                                                 "drive.timeout",
		`states: a: {do: t: _true, next: [{when: do.t.out.exit == "1", to: "a"}, {to: "z"}]}`:                           "compares a whole number with text",
		`settings: n: *20 | int, _limit: settings.n & <10, states: a: next: "z"`:                                        "_limit does not hold",
		`states: a: next: [{to: "z", set: k: k + 1}]`:                                                                   "its present value is vars.k",
		`states: a: next: [{to: "z", set: k: k}]`:                                                                       "set.k is computed from itself",
		`states: a: {do: t: {effect: "file.read", with: path: "\(path)/x"}, next: "z"}`:                                 "with.path is computed from itself",
		`states: {a: next: "z", z: returns: n: n + 1}`:                                                                  "returns.n is computed from itself",

		testing + `states: t: {do: x: _true, fail: "z", next: "z"}`:                                 "t --fail--> z",
		testing + `on: skip: next: "z", states: {a: on: skip: false, t: {do: x: _true, next: "z"}}`: "t --skip--> z",
		testing + `states: t: {await: runs: [], do: x: _true, next: "z", on: skip: next: "z"}`:      "t --skip--> z",
	} {
		_, err := loadText(text)
		wantFault(t, err, "s.cue:1:", want)
		if _, err := spec.Effects(nil).Reload(textSource(text)); err != nil {
			t.Errorf("%s\ndoes not load once it is pinned: %v", text, err)
		}
	}
}

func TestWhatLooksLikeThoseLoads(t *testing.T) {
	for _, text := range []string{
		`states: a: {_seen: *do.t.out.stdout | "", do: {u: {effect: "exec", with: argv: ["echo", _seen]}, t: _true}, next: "z"}`,
		`states: a: {do: {t: _true & {when: false}, u: _true & {when: t.out == _|_}}, next: "z"}`,
		`states: {for s in ["a", "b"] {(s): {do: {if s == "a" {t: _true}}, next: [{when: do.t.out != _|_, to: "b"}, {to: "z"}]}}}`,
		`states: a: {gate: {ask: gate.bind.out.stdout, reject: "z", bind: _true}, next: [{to: "z", set: k: gate.bind.out.exit}]}`,
		`settings: limit: 3, states: a: next: [{when: settings.limit == "none" || vars.k == 1.0, to: "z"}, {to: "z"}]`,
		`states: a: on: go: {data: t: *"soon" | string, do: t: _true & {with: timeout: data.t}, next: "z"}`,
		`states: a: on: go: next: "t", rules: r: {to: "z", through: "t"}, states: t: {do: x: _true & {then: [{to: "z"}]}, fail: "a", next: "a"}`,
		`states: a: {gate: {ask: [if vars.k > 0 {"Sure?"}], reject: "z"}, next: "z"}`,
		`_first: [][vars.k], states: a: next: "z"`,
		`states: {a: next: "z", z: returns: {l: [1, l[0]], s: {x: 1, y: s.x}, n: n & 1, m: m, m: input.n}}`,
	} {
		if _, err := loadText(text); err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
}

func TestHintsForBranchesInTheWrongForm(t *testing.T) {
	for text, want := range map[string]string{
		`states: {a: on: go: next: b, b: next: "z"}`:                                      `a name goes in quotes: "b"`,
		`states: {a: on: go: next: [{to: b}], b: next: "z"}`:                              `a name goes in quotes: "b"`,
		`states: a: on: go: next: ["z"]`:                                                  `write {to: "STATE"}`,
		`states: a: on: go: {next: "z", say: "ok"}`:                                       "say belongs to a branch",
		`states: a: {do: t: _true, then: [{to: "z"}]}`:                                    "then belongs to an effect",
		`states: a: {do: t: _true & {next: [{to: "z"}]}, next: "z"}`:                      "an effect's branches are its then",
		`states: a: {do: t: _true & {then: [{when: out.exit == 0, to: "z"}]}, next: "z"}`: "do.NAME.out",
	} {
		_, err := loadText(text)
		wantFault(t, err, "s.cue:1:", want)
	}
}

func TestFaultsOfThen(t *testing.T) {
	for text, want := range map[string]string{
		`states: a: {do: t: _true & {then: [{when: t.out.exit == 0, to: "y"}]}, next: "z"}`: `unknown state "y"`,
		`states: a: {do: t: _true & {then: [{when: t.out.exit == 0}]}, next: "z"}`:          "needs a to",
		`states: a: {do: t: _true & {then: "z"}, next: "z"}`:                                "write then: [",
		`states: a: next: "y"`:         `unknown state "y"`,
		`states: a: next: "\(run.id)"`: "run data",
		`rules: r: {to: "z", through: "b"}, states: {a: {do: t: _true & {then: [{when: t.out.exit == 0, to: "z"}]}, next: "b"}, b: next: "z"}`: `rule "r" is broken`,
	} {
		_, err := loadText(text)
		wantFault(t, err, "s.cue:1:", want)
	}
}

// An ejected built-in, and a policy written for one, must go on loading.
func TestEveryReleasedBuiltinPassesVet(t *testing.T) {
	empty := t.TempDir()
	for _, release := range spec.Releases()[1:] {
		for _, name := range []string{"auto", "auto-run", "roi", "rune", "rune-execute", "task"} {
			src, err := release.Find(name, empty, empty)
			if err == nil {
				_, err = spec.Vet(src)
			}
			if err != nil {
				t.Errorf("%s of %s: %v", name, release.Name, err)
			}
		}
	}
}
