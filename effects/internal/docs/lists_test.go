package docs

import (
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestDocLists(t *testing.T) {
	const (
		both = `"lists":{"do":{"headed":true,"items":["Add x","Drop src/**/y"]},"try":{"headed":true,"items":["make"]}},"dropped":[]`
		bare = `"lists":{"do":{"headed":false,"items":["Add x","Drop y"]},"try":{"headed":false,"items":["make"]}},"dropped":[]`
	)
	for name, c := range map[string]struct{ text, want string }{
		"markdown": {"## Steps\n- Add x\n* Drop src/**/y\n\n---\n## Tests\n1. make\n", both},
		"labels":   {"\ufeff**STEPS:**\r\nsome prose\r\n2) Add `x`\r\n- [ ]\u00a0Drop\r\n  src/**/y\r\nTests:\r\n• make", both},
		"quoted":   {"> # Steps\n> \x1b[1m- **Add**\x1b[0m x\n> - Drop src/**/y\n> # Tests\n> - make", both},
		"fenced":   {"```md\nSteps:\n- Add x\n- Drop src/**/y\nTests:\n- make\n```\n", both},
		"nested":   {"Steps:\n- Add x\n- Tests:\n  - make\n- Drop src/**/y", both},
		"prose":    {"What we do next\nStep 1: Add x\n  Test: make\n- step 2: Drop y", bare},
		"numbered": {"# Step 1: Add x\n- Test: make\n# Step 2: Tidy\n- Drop y", bare},
		"dropped": {"- a\n- a\n- b\n- c\n```\nmake\n```\n# Risks\n- d\n```\n- e\n```", `"dropped":[{"text":"a","heading":"","reason":"duplicate"},` +
			`{"text":"c","heading":"","reason":"limit"},{"text":"make","heading":"","reason":"code"},{"text":"d","heading":"Risks","reason":"heading"}]`},
	} {
		t.Run(name, func(t *testing.T) {
			effecttest.New(t, Handlers(), map[string]string{"plan": c.text}).Gives("doc.lists", `{"path": "plan", "marker": "step \\d+:", "limit": 2, "lists": [
				{"name": "do", "headings": "^steps$", "lead": true}, {"name": "try", "headings": "^tests$", "prefix": "test:"}]}`, c.want)
		})
	}
}
