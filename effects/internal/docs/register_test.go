package docs

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

const stockForm = `{"empty": "—",
	"fields": {"open": {"match": "yes|no", "want": "yes or no", "required": true}},
	"tables": [{"section": "Parts", "required": true, "key": "id", "columns": ["id", "shelf", "state", "needs", "lost", "count"],
		"rules": [{"where": {"state": "sold"}, "need": {"shelf": {"match": "—", "want": "empty"}}}],
		"limits": [{"column": "lost", "by": "count", "number": "n(\\d+)"}],
		"links": [{"column": "needs", "keys": "P\\d+", "later": true, "same": ["shelf"], "need": {"state": {"match": "new", "want": "new"}}}]},
		{"section": "Log", "columns": ["what", "when"]}],
	"lists": [{"section": "Notes", "where": "N\\d.*", "match": "N\\d: .+", "want": "a number and a colon"}]}`

const stock = "# Stock\n\n- **Open**: yes # or no\n\n## Parts\nIn order.\n\n" +
	"| ID | shelf | state | needs | lost | count |\n|:--|---|---|---|---|--:|\n" +
	"| `P1`  | a | **new** | P2 | 1 | n1 |\n" +
	"P2 | a | new | - | 0 | n0\n" +
	"\n```\n| P1 | an example |\n```\n<!--\n| P2 | old |\n-->\n\n| who | why |\n|-|-|\n| me | so |\n" +
	"\n## Notes\n- N1: one\n  and more\n\nProse.\n"

func stockWith(rest string) string { return `{"path": "s.md", "form": ` + stockForm + rest + `}` }

func TestRegisterNamesTheLineOfAFault(t *testing.T) {
	for _, c := range [][3]string{
		{"yes #", "maybe #", `line 3: open must be yes or no, not \"maybe\"`},
		{"- **Open**", "shut", "line 1: a line `open: …` is missing"},
		{"# Stock\n", "open: no\n", "line 3: open is given on line 1 already"},
		{"## Parts", "## Bits", "the heading `## Parts` is missing"},
		{"| needs |", "| wants |", "line 8: the columns must be id, shelf"},
		{"| ID |", "| key |", "line 5: Parts must hold a table"},
		{"|:--|---|---|---|---|--:|\n", "", "line 8: a table must start with its header"},
		{"| n1 |", "| n1 | x |", "line 10: the row has 7 cells"},
		{"P2 | a", "p1 | a", "line 11: P1 has a row on line 10 already"},
		{"\n\n```", "\n\n| P1 | a | new | | 0 | n0 |\n```", "line 13: P1 has a row"},
		{"**new**", "Sold", `line 10: P1: where state is Sold, shelf must be empty, not \"a\"`},
		{"| 1 | n1", "| 2 | n1", "lost is 2, which is more than the n1 of count"},
		{"| P2 | 1", "| P3 | 1", "needs names P3, which has no row"},
		{"| P2 | 1", "| P1 | 1", "needs names P1 itself"},
		{"| - |", "| P1 |", "line 11: P2: needs names P1, which is not a later one"},
		{"P2 | a", "P2 | b", "which has another shelf"},
		{"a | new", "a | old", "needs names P2, whose state must be new"},
		{"N1: one", "N1 one", "line 25: the entry must be a number and a colon"},
		{"Prose.", "<<<<<<< HEAD", "line 28: a merge conflict"},
	} {
		spoilt := strings.Replace(stock, c[0], c[1], 1)
		f := effecttest.New(t, Handlers(), map[string]string{"s.md": spoilt})
		f.Gives("doc.register", stockWith(`, "edits": [{"field": "open", "text": "no"}], "rows": {"Parts": {}}`), c[2], `"Parts":[]`)
		f.Holds("s.md", spoilt)
	}
}

func TestRegisterEditsOnlyWhatItIsAsked(t *testing.T) {
	want := strings.NewReplacer("yes #", "no #", "| 1 | n1", "| 0 | n1",
		"| 0 | n0\n", "| 0 | n0\n| P3 | x \\| y ## z | — | — | — | — |\n", "more\n", "more\n- N2: two lines\n").Replace(stock) +
		"\n## Log\n\n| what | when |\n|---|---|\n| counted | — |\n"
	for _, end := range []string{"\n", "\r\n"} {
		f := effecttest.New(t, Handlers(), map[string]string{"s.md": strings.ReplaceAll(stock, "\n", end)})
		f.Gives("doc.register", stockWith(`, "rows": {"Parts": {"id": "p1"}}, "items": ["Notes"], "edits": [
			{"field": "open", "text": "no"},
			{"table": "Parts", "where": {"id": "P1"}, "set": {"state": "new", "lost": "0"}},
			{"table": "Parts", "where": {"id": "P3"}, "set": {"shelf": "x | y\n## z"}, "add": {"id": "P3"}},
			{"table": "Parts", "where": {"id": "P4"}, "set": {"shelf": "nowhere"}},
			{"table": "Log", "where": {"what": "counted"}, "add": {"what": "counted"}},
			{"list": "Notes", "item": "N2.*", "text": "N2: two\nlines"}]`),
			`"problem":""`, `"open":"no"`, `"id":"P1","lost":"0"`, `"id":"P2","lost":"0","needs":"—"`, `["N1: one","N2: two lines"]`)
		f.Holds("s.md", strings.ReplaceAll(want, "\n", end))
	}
}

func TestRegisterMakesAllEditsOrNone(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{"s.md": stock})
	edits := `, "edits": [{"field": "open", "text": "no"}, {"table": "Parts", "where": {"id": "P1"}, %s}]`
	f.Gives("doc.register", stockWith(fmt.Sprintf(edits, `"set": {"state": "sold"}`)), "the change would spoil it: P1: where state is sold")
	f.Gives("doc.register", stockWith(fmt.Sprintf(edits, `"expect": {"state": {"match": "old", "want": "old"}}`)), "line 10: P1: state must be old")
	f.Holds("s.md", stock)

	os.Remove(f.Req.Path("s.md"))
	f.Gives("doc.register", stockWith(fmt.Sprintf(edits, `"add": {"id": "P1"}`)), `"exists":false,"problem":""`)
	f.Holds("s.md", "")
}

func TestRegisterLosesNoConcurrentEdit(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{"s.md": stock})
	var wg sync.WaitGroup
	for n := range 8 {
		req := f.Req
		req.Key = fmt.Sprint(n)
		req.With = []byte(stockWith(fmt.Sprintf(`, "edits": [{"table": "Log", "where": {"what": "%d"}, "add": {"what": "%[1]d", "when": "now"}}]`, n)))
		wg.Go(func() { Handlers()["doc.register"].Run(t.Context(), req) })
	}
	wg.Wait()
	if out := f.Run("doc.register", stockWith(`, "rows": {"Log": {}}`)); strings.Count(out, "now") != 8 {
		t.Errorf("got %s", out)
	}
}

func TestDocFields(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{
		"d/a.md": "\ufeff---\r\nKind: one\r\nneeds: [x,\r\n  y]\r\n---\r\nkind: prose\r\n", "d/b.md": "# B\nkind: One\nneeds:\n  - z\n",
		"d/c.md": "kind: two\n", "d/e.md": "---\nkind: one\n", "d/f.md/g": "",
	})
	f.Gives("doc.fields", `{"dir": "d", "patterns": ["*.md"], "keys": ["needs", "other"], "where": {"kind": "one"}}`,
		`"files":{"a":{"needs":"x, y","other":""},"b":{"needs":"z","other":""}}`, "d/e.md: front matter", "d/f.md: not a regular file")
}
