package docs

import (
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestDocPlan(t *testing.T) {
	repo := effecttest.New(t, Handlers(), map[string]string{"plan": "\ufeffSteps:\r\n- Add x\r\n  - first\r\n\r\n  Why.\r\n"})
	repo.Gives("doc.plan", `{"path": "plan", "steps": ["^steps$"]}`,
		`"steps":[{"name":"Add x","actions":["Add x","first"],"checks":[],"ticked":false,"first":2,"last":5,"detail":"  - first\n\n  Why."}]`)
	repo.Gives("doc.plan", `{"path": "absent", "steps": []}`, `"problem":"absent: no such file or directory"`)
}

func TestDocFolder(t *testing.T) {
	repo := effecttest.New(t, Handlers(), map[string]string{
		"kept/a.md": "\ufeff---\r\nk: v\r\n---\r\n# A\r\n\r\nOne\r\ntwo\r\n\r\nThree\r\n", "kept/b.MD": "# Only a heading", "kept/.c.md": "", "kept/d.txt": ""})
	repo.Gives("doc.folder", `{"folder": "kept"}`,
		`{"documents":[{"path":"kept/a.md","lead":"One two"}],"problems":["kept/b.MD: it has no paragraph of text"]}`)
	repo.Gives("doc.folder", `{"folder": "kept", "dir": "elsewhere"}`, `{"documents":[],"problems":[]}`)
}
