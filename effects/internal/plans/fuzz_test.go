package plans

import (
	"encoding/json"
	"strings"
	"testing"
)

// What the steps of a document are is tested with the words of a lifecycle, in its scenarios.
func FuzzRead(f *testing.F) {
	var w Words
	if err := json.Unmarshal([]byte(`{"steps": ["^steps$"], "maybe_steps": ["^changes$"], "checks": "^tests?$", "aside": "^notes",
		"marker": "^(step) (\\d+)(:| \\(|$)", "lists": {"limits": "^limits$"}, "program": "^make", "test": "test", "front": ["todos", "text"]}`), &w); err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{
		"# T\n## Steps\n1. a\n   - Test: `make a`\n- [x] 1.1 b\n2. c\nTests\n```sh\n$ make \\\n x\n```\nLimits: none",
		"Step 1: a\nNotes:\n- b\n**Step 2 (notes)**\nTest:\n\n    make",
		"---\ntodos: [{text: a}]\n---\nChanges\n---\n| a | b |\n|-|-|\n| 1 | c |\n<!-- x\n-->",
		"Tests\n- Step 1:\n- $ ",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, step := range w.Read(text).Steps {
			if strings.Contains(step.Name, "\n") || step.Last < step.First || step.Last > strings.Count(text, "\n")+1 {
				t.Fatalf("a step is out of shape: %+v", step)
			}
		}
	})
}
