package spec_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/internal/guard"
)

// A panic becomes a fault, so that no spec can end a server. The fuzzer takes it for what it is.
func FuzzLoad(f *testing.F) {
	f.Add(door)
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
		f.Add(door + more)
	}
	f.Add("@experiment(aliasv2)\n" + door + `_y~(K, V): {n: K, m: V.n, s: self.n}`)
	f.Add("@experiment(try)\n" + door + `summary: {try {n: vars.tries?} else {n: 0}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 4000 || strings.Contains(text, "import") || strings.Count(text, "*") > 8 || regexp.MustCompile(`\d{5}|\d[KMGTPeE]`).MatchString(text) {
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
