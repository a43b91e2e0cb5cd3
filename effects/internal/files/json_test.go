package files

import (
	"os"
	"testing"
	"time"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestFileJSON(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{
		"d/a.json":    `{"id": "a", "loop": {"n": 2}}`,
		"d/b.json":    "\ufeff{\r\n\"id\": \"b\", \"loop\": null}\r\n",
		"d/done.json": `{"id": "c", "phase": "done"}`,
		"d/list.json": `[1]`,
		"d/torn.json": `{"id": "t"`,
	})
	old := time.Unix(1, 0)
	if err := os.Chtimes(f.Req.Path("d/a.json"), old, old); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("loop", f.Req.Path("loop")); err != nil {
		t.Fatal(err)
	}
	f.Gives("file.json", `{"patterns":["d/*","loop/*","none/*"],"having":["id"],"unless":{"phase":"done"},"select":{"n":"loop.n"}}`,
		`{"files":[{"path":"d/b.json","values":{"n":""}},{"path":"d/a.json","values":{"n":"2"}}]`,
		`"problems":["loop: too many levels of symbolic links","d/torn.json: not JSON"]`)

	// A glob passes over such a folder unless it is strict.
	f.Gives("file.glob", `{"patterns":["loop/*","d/*"],"skip_matching":"\"id\""}`, `"paths":["d/list.json"]`)
	f.Once("file.glob", `{"patterns":["loop/*"],"strict":true}`, "loop: too many levels")
}
