package spec_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/machine/machine/spec"
)

const door = `name: "door"
initial: "closed"
settings: limit: *3 | int
input: who: name: string
vars: {tries: *0 | int, keys: [...{id: string}]}
states: closed: on: push: {
	data: force: int
	do: oil: {effect: "exec", with: argv: ["true"]}
	next: [{when: true, to: "open"}]
}
states: open: final: true
`

func load(name string, files map[string]string) (*spec.Spec, error) {
	project := fstest.MapFS{}
	for path, text := range files {
		project[".machine/"+path] = &fstest.MapFile{Data: []byte(text)}
	}
	src, err := spec.Named(project, name)
	if err != nil {
		return nil, err
	}
	return spec.Load(src)
}

func wantFault(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v\nwant a fault with %s", err, part)
		}
	}
}

func TestLoadFaults(t *testing.T) {
	const final = "states: open: final: true"
	for _, c := range []struct{ name, old, new, at, want string }{
		{"syntax", `"open"}]`, `"open"]`, "9:", "missing ','"},
		{"target", `to: "open"`, `to: "opne"`, "9:26", `unknown state "opne"; did you mean "open"?`},
		{"bare target", `next: [{when: true, to: "open"}]`, `to: "open"`, "9:2", `write next: "STATE"`},
		{"quoted condition", "when: true", `when: "vars.tries > 0"`, "9:16", "without quotes"},
		{"line as argv", `["true"]`, `"make test"`, "8:", `["sh", "-c", "LINE"]`},
		{"half a gate", final, final + "\nstates: open: gate: ask: \"?\"", "12:", `reject: "STATE"`},
		{"no import", "when: true", `when: strings.Contains("a", "b")`, "9:16", `put import "strings"`},
		{"initial", `initial: "closed"`, `initial: "close"`, "2:10", `did you mean "closed"?`},
		{"unreachable", final, final + "\nstates: lost: final: true", "12:9", `"lost" cannot be reached`},
		{"no way out", final, `states: open: instruct: "x"`, "11:9", `"open" has no way out`},
		{"withheld everywhere", final, final + "\non: quit: {when: true, next: [{to: \"open\"}]}", "12:12", "only the events of one state or gate"},
		{"input", "when: true", `when: input.who.nmae == ""`, "9:26", `input.who has no field "nmae"; did you mean "name"?`},
		{"vars", "when: true", "when: vars.trise > 0", "9:21", `did you mean "tries"?`},
		{"element", "when: true", `when: [for k in vars.keys {k.di}] == []`, "9:", `no field "di"`},
		{"data", "when: true", "when: data.forse > 0", "9:21", `did you mean "force"?`},
		{"out", "when: true", "when: do.oil.out.exti == 0", "9:27", `did you mean "exit"?`},
		{"do", "when: true", "when: do.oli.out.exit == 0", "9:19", `did you mean "oil"?`},
		{"settings", "when: true", "when: settings.limt > 0", "9:25", `did you mean "limit"?`},
		{"run", "when: true", `when: run.idd == ""`, "9:20", `did you mean "id"?`},
		{"reference", "when: true", "when: var.tries > 0", "9:16", `did you mean "vars"?`},
		{"set", "when: true", "set: trise: 1", "9:15", `did you mean "tries"?`},
		{"set path", "when: true", `set: [{path: ["kyes", 0], value: 1}]`, "9:", `did you mean "keys"?`},
		{"set kind", "when: true", `set: tries: "x"`, "9:", "must be a whole number"},
		{"constant", "tries: *0 | int", "tries: 0", "", ""},
		{"no first value", "tries: *0 | int", "tries: int", "5:8", "no first value"},
		{"when kind", "when: true", `when: "yes"`, "9:16", "must be true or false"},
		{"branch field", "when: true", "wehn: true", "9:10", `did you mean "when"?`},
		{"state field", final, final + ", states: open: retruns: {}", "11:", `did you mean "returns"?`},
		{"top field", final, final + "\nrule: {}", "12:1", `did you mean "rules"?`},
		{"idle field", final, final + `, states: open: instruct: "x"`, "11:", "would have no effect"},
		{"effect", `"exec"`, `"exce"`, "8:20", `did you mean "exec"?`},
		{"argument", `argv: ["true"]`, `{argv: ["true"], timeuot: "1s"}`, "8:", `did you mean "timeout"?`},
		{"missing argument", `argv: ["true"]`, `dir: "."`, "8:", "exec needs argv"},
		{"filled out", `effect: "exec"`, `effect: "exec", out: exit: 0`, "8:", "no spec may fill it in"},
		{"order", final, final + `, states: closed: on: push: do: more: {effect: "exec", with: argv: ["true"]}`, "", "is ambiguous"},
		{"target by vars", `to: "open"`, `to: ["open", "closed"][vars.tries]`, "9:", "depends on run data"},
		{"target by default", `to: "open"`, `to: [if vars.tries > 2 {"closed"}, "open"][0]`, "9:", "depends on run data"},
		{"branch by data", `next: [`, `next: [if data.force > 1 {to: "closed"}, `, "9:", "depends on run data"},
		{"state by input", final, final + "\nif input.who.name == \"\" {states: more: final: true}", "", "depends on run data"},
		{"event by vars", final, final + "\nstates: closed: on: {if vars.tries > 0 {kick: next: [{to: \"open\"}]}}", "12:", "depends on run data"},
		{"gate by vars", final, `states: open: {final: true, if vars.tries == 0 {gate: {ask: "?", reject: "closed"}}}`, "11:", "depends on run data"},
		{"guarded last", final, `states: open: next: [{when: true, to: "end"}], states: end: final: true`, "11:", "cannot have a when"},
		{"bind that writes", final, final + `, states: open: gate: {ask: "?", reject: "closed", bind: {effect: "file.remove", with: path: "x"}}`, "11:", "cannot be a bind"},
		{"no gate", final, final + "\nrules: r: {to: \"open\", approved: \"open\"}", "12:", "has no gate"},
		{"empty rule", final, final + "\nrules: r: {from: \"open\", to: \"closed\", through: \"open\"}", "12:8", "is about nothing"},
		{"import", `name: "door"`, "import \"example.com/x\"\nname: x.y", "1:8", "cannot import"},
		{"tool", `name: "door"`, "import \"tool/exec\"\nname: \"door\"\nrunit: exec.Run & {cmd: \"true\"}", "3:1", "unknown field"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := strings.Replace(door, c.old, c.new, 1)
			if c.name == "constant" {
				text, c.at, c.want = strings.Replace(text, "when: true", "set: tries: 1", 1), "5:8", "is a constant"
			}
			_, err := load("door", map[string]string{"door.cue": text})
			wantFault(t, err, ".machine/door.cue:"+c.at, c.want)
		})
	}
}

func TestLoadAsSaved(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(door, ""), "\x00") + "\x00"
	head, tail, _ := strings.Cut(door, "states: closed")
	for name, files := range map[string]map[string]string{
		"clean":   {"door.cue": door},
		"windows": {"door.cue": "\ufeff" + strings.ReplaceAll(door, "\n", "\r\n")},
		"lone cr": {"door.cue": strings.ReplaceAll("// A door.\n"+door, "\n", "\r")},
		"utf-16":  {"door.cue": utf16},
		"package": {"door.cue": "package doors\n" + door},
		"folder":  {"door/a.cue": head, "door/b.cue": "package x\nstates: closed" + tail, "door/.#a.cue": "junk"},
	} {
		if s, err := load("door", files); err != nil || len(s.States) != 2 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestPolicy(t *testing.T) {
	with := func(policy string) (*spec.Spec, error) {
		return load("door", map[string]string{"door/door.cue": door + `rules: old: {to: "open", through: "closed"}`, "door.cue": policy})
	}
	s, err := with(`settings: limit: 1
states: open: gate: {ask: "Open for \(input.who.name)?", reject: "closed"}
rules: asked: {to: "open", approved: "open"}`)
	if err != nil {
		t.Fatal(err)
	}
	if string(s.Settings) != `{"limit":1}` || s.State("open").Gate == nil || len(s.Rules) != 2 {
		t.Errorf("the policy was not applied: %s, %+v", s.Settings, s.Rules)
	}
	for policy, want := range map[string]string{
		`settings: limt: 1`:                                   `did you mean "limit"?`,
		`settings: limit: "no"`:                               "must be a whole number",
		`initial: "open"`:                                     "eject",
		`states: closed: on: kick: next: [{to: "open"}]`:      "eject",
		`states: opne: gate: {ask: "?", reject: "closed"}`:    `did you mean "open"?`,
		`rules: old: from: "closed"`:                          "already exists",
		`if true {states: closed: on: kick: next: [{to: 1}]}`: "eject",
	} {
		_, err := with(policy)
		wantFault(t, err, ".machine/door.cue:1:", want)
	}
}
