package docs

import (
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
	"github.com/machine/machine/effects/internal/files"
)

func TestDocSet(t *testing.T) {
	f := effecttest.New(t, Handlers(), map[string]string{"q.md": "# Questions\n\n## Q-1 · one\nstatus: open\n\n" +
		"## q-10: ten\n- **Status**: open # still\nanswer:\n  - none\n  - yet\nSome prose.\n\n## Q-2\nstatus: open"})
	f.Gives("doc.set", `{"path": "q.md", "name": "Q-10", "fields": [{"status": "done"}, {"answer": "a\nstatus: b"}, {"by": "me"}]}`, `"found":true`)
	f.Gives("doc.set", `{"path": "q.md", "name": "Q-2", "fields": {"by": "you"}}`, `"found":true`)
	f.Gives("doc.set", `{"path": "q.md", "name": "Q-3", "fields": {"by": "you"}}`, `"found":false`)
	f.Gives("doc.set", `{"path": "none.md", "name": "Q-1", "fields": {"by": "you"}}`, `"found":false`)
	want := "# Questions\n\n## Q-1 · one\nstatus: open\n\n" +
		"## q-10: ten\nstatus: done\nanswer: \"a\\nstatus: b\"\nby: me\nSome prose.\n\n## Q-2\nstatus: open\nby: you\n"
	if got := files.ReadText(f.Req, "q.md").Text; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
