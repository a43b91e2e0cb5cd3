package hook

import (
	"slices"
	"strings"
	"testing"

	"github.com/machine/machine/cmd/internal/harness"
)

func FuzzDecode(f *testing.F) {
	f.Add(`{"hook_event_name": "PreToolUse", "cwd": "/a", "tool_name": "apply_patch", "tool_input": {"command": "*** Add File: b"}}`)
	f.Add(`{"session_id": [1], "stop_hook_active": tr`)
	codex, err := harness.Named("codex")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if e, err := decode(codex, []byte(input)); err == nil && e.Name == "" {
			t.Fatal("an event with no name was read")
		}
	})
}

// Nothing that comes before a header hides it.
func FuzzPatchedFiles(f *testing.F) {
	f.Add("*** Update File: a\n*** Move to: b\n@@\n *** Add File: context\r\n  *** Delete File: c")
	f.Fuzz(func(t *testing.T, body string) {
		files := patchedFiles("*** Begin Patch\n" + body + "\n*** Delete File: last\n*** End Patch\n")
		if !slices.Contains(files, "last") || len(files) > 1+strings.Count(body, "*** ") {
			t.Fatalf("the files are %q", files)
		}
	})
}
