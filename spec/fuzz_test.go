package spec_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/internal/guard"
)

// A panic becomes a fault, so that no spec can end a server. The fuzzer takes it for what it is.
func FuzzLoad(f *testing.F) {
	add := func(text string) {
		f.Add(text, []byte{})
		f.Add(text, []byte{byte(len(text)), 3, 40, 9})
	}
	add("")
	add(door)
	for _, more := range []string{
		`_x: X={n: 1, m: X.n}`,
		`states: W=closed: on: pull: next: [{when: W.on.push != _|_, to: "open"}]`,
		`states: [Name=string]: doc: Name, for k, v in {a: 1} let w = v if w > 0 {"_\(k)": w}`,
		`#D: {a?: int, b!: string, ...}, _d: #D & {b: input.who.name}, summary: {d: _d.b, e: [...int] & [1, 2][0:1]}`,
		`states: closed: on: push: do: oil: then: [{when: oil.out.exit != 0, refuse: ["a", oil.out.stdout]}]`,
		`states: open: gate: {ask: ["?"], reject: "closed", data: n: int, bind: effect: "git.fingerprint"}, rules: r: {to: "open", approved: "open"}`,
		`format: {key: "s", outcomes: ok: n: int}, states: open: returns: {s: "ok", n: vars.tries}, hooks: max_blocks: 1, drive: timeout: "1h"`,
		`let l = {a: vars.tries}, {_e: l.a}, on: quit: {await: claim: pool: "p", next: "open"} @attr(x)`,
	} {
		add(door + more)
	}
	add("@experiment(aliasv2)\n" + door + `_y~(K, V): {n: K, m: V.n, s: self.n}`)
	add("@experiment(try)\n" + door + `summary: {try {n: vars.tries?} else {n: 0}}`)
	f.Fuzz(func(t *testing.T, text string, edits []byte) {
		if text = edit(text, edits); len(text) > 4000 || strings.Contains(text, "import") || strings.Count(text, "*") > 8 || regexp.MustCompile(`\d{5}|\d[KMGTPeE]`).MatchString(text) {
			t.Skip("it might only be slow")
		}
		sp, err := spec.Vet(spec.Source{Files: []spec.File{{Name: "f.cue", Text: text}}})
		if _, isFault := errors.AsType[spec.Errors](err); err != nil && (!isFault || strings.Contains(err.Error(), guard.Panicked)) {
			t.Fatal(err)
		}
		if err == nil && sp.State(sp.Initial) == nil {
			t.Fatal("it loads with no first state")
		}
	})
}

var values = []string{
	"_", "_|_", "null", "true", "0", `""`, `"open"`, "{}", "[]", "[...]", "{...}", "string", "[{}]", "[[]]", `["open"]`, "*1 | 2", `"a" | "b"`, "1 & 2",
	"vars", "vars.tries", "input.who", "states", "states.closed", "run.id", "settings.limit", "data", "do", "do.oil.out", "next", "on",
	"X={a: X.b}", "{X=a: 1, b: X}", "{[N=string]: N}", "{let a = 1, b: a}", `{"\(vars.tries)": 1}`, "{a?: 1, b!: _}", "{#a: 1, _b: #a}", "{1}",
	"{for k, v in vars {(k): v}}", "[for v in states {v}]", "{if vars.tries > 0 {a: 1}}", "close({})", "len(vars.keys)", "[][0]", `error("no")`,
}

// edit keeps a spec valid CUE, which changing bytes seldom does: each pair puts one of values in a field.
func edit(text string, edits []byte) string {
	for pair := range slices.Chunk(edits[:min(len(edits)&^1, 8)], 2) {
		file, err := parser.ParseFile("", text)
		var places []ast.Expr
		if err == nil {
			ast.Walk(file, nil, func(n ast.Node) {
				if f, ok := n.(*ast.Field); ok {
					places = append(places, f.Value)
				}
			})
		}
		if places == nil {
			break
		}
		old := places[int(pair[0])%len(places)]
		if start, end := old.Pos().Offset(), old.End().Offset(); start <= end && end <= len(text) {
			text = text[:start] + values[int(pair[1])%len(values)] + text[end:]
		}
	}
	return text
}
