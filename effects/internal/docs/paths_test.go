package docs

import (
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestDocPaths(t *testing.T) {
	f := effecttest.New(t, Handlers(), nil)
	for entries, want := range map[string]string{
		`["a/b.go :: T.M", "./a/b.go:12", "a\\b.go # why", "**a/b.go** (new)", "New: a/b.go - why", "[a/b.go](../a/b.go) why"]`: `["a/b.go"]`,
		`["a.go -> b.go", "c.go (old), d.go and e.go"]`:                        `["a.go","b.go","c.go","d.go","e.go"]`,
		"[\"`a b.md` gets a line\", \"`c.go :: F`\", \"app/(shop)/[id].tsx\"]": `["a b.md","c.go","app/(shop)/[id].tsx"]`,
		`[{"Makefile": "a target"}, {"file": "a.go"}, "Tests:"]`:               `["Makefile","a.go"]`,
		`["a/**init**.py", "a/\\_\\_init\\_\\_.py"]`:                           `["a/__init__.py"]`,
		`["None.", "—", null]`:                                                 `[]`,
	} {
		f.Gives("doc.paths", `{"files":{"x":`+entries+`}}`, `"lists":{"x":`+want+`}`, `"problem":""`)
	}
	for entry, want := range map[string]string{
		"a b.md": "put it in backticks", "a/*.go": "not one file", "a/": "not one file",
		"/etc/x": "top of the checkout", "a/../../x": "top of the checkout", ":: F": "names no path",
	} {
		f.Gives("doc.paths", `{"files":{"x":"`+entry+`"}}`, `"lists":{"x":[]}`, want)
	}
	f.Gives("doc.paths", `{"files":{"x":["v/a.go","g/b.c","k.go"]},"globs":{"y":"v/ (theirs), **/*.{c,h}"}}`,
		`"y":["v","**/*.{c,h}"]`, `"matched":["v/a.go","g/b.c"]`)
	f.Gives("doc.paths", `{"globs":{"y":"a/_/b/_.py"}}`, "by a formatter")
	f.Gives("doc.paths", `{"globs":{"y":"_site/_/__a__/*_test.go"}}`, `"problem":""`)
	f.Gives("doc.paths", `{"globs":{"y":"a/[b"}}`, "not a valid glob")
}
