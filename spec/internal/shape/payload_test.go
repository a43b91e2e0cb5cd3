package shape

import (
	"encoding/json"
	"testing"

	"cuelang.org/go/cue/cuecontext"
)

func FuzzFit(f *testing.F) {
	f.Add(`{"name": "a", "n": " 12", "ok": "TRUE", "tags": "x", "ratio": "1.5"}`)
	f.Add(`{"name": "a", "plans": {"0": {"id": "1"}, "1": {"id": 2, "needs": "[1]"}}}`)
	f.Add(`{"name": 1, "env": {"A": "b"}, "free": [{"a": null}], "either": "{\"a\": 1}", "nmae": ""}`)
	schema := Of(cuecontext.New().CompileString(`
		name: string, n?: int, ok: *false | bool, ratio?: number, tags?: [...string]
		plans?: [...{id: int, needs?: [...int]}], env?: [string]: string, free?: _, either?: int | {a: int}`))
	f.Fuzz(func(t *testing.T, text string) {
		fitted, err := schema.Fit(json.RawMessage(text))
		if err != nil {
			return
		}
		if again, err := schema.Fit(fitted); err != nil || string(again) != string(fitted) {
			t.Fatalf("fitted as %s, and that as %s, %v", fitted, again, err)
		}
	})
}
