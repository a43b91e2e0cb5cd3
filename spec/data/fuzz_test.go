package data

import (
	"encoding/json"
	"reflect"
	"testing"
)

// modelSet is Set on decoded JSON.
func modelSet(doc any, path []any) (any, bool) {
	if len(path) == 0 {
		return "new", true
	}
	ok := false
	switch doc := doc.(type) {
	case map[string]any:
		if key, is := path[0].(string); is {
			doc[key], ok = modelSet(doc[key], path[1:])
		}
	case []any:
		if n, is := path[0].(float64); is && n >= 0 && n <= float64(len(doc)) && n == float64(int(n)) {
			if int(n) == len(doc) {
				doc = append(doc, nil)
			}
			doc[int(n)], ok = modelSet(doc[int(n)], path[1:])
			return doc, ok
		}
	}
	return doc, ok
}

func FuzzSet(f *testing.F) {
	f.Add(`{"plans": [{"done": false}], "n": 1}`, `["plans", 0, "done"]`)
	f.Add(`{"plans": [], "0": {}}`, `["plans", 0]`)
	f.Add(`{"a": {"0": 1}}`, `["a", "0", "b"]`)
	f.Add(`{"a": [1]}`, `["a", null]`)
	f.Add(`{"a": null}`, `["a", 0]`)
	f.Add(`{"a": {}}`, `["a", true]`)
	f.Fuzz(func(t *testing.T, docText, pathText string) {
		var doc, got any
		var path []any
		if json.Unmarshal([]byte(docText), &doc) != nil || json.Unmarshal([]byte(pathText), &path) != nil {
			return
		}
		raw, _ := json.Marshal(doc)
		steps := make([]json.RawMessage, len(path))
		for i, step := range path {
			steps[i], _ = json.Marshal(step)
		}
		changed, err := Set(raw, steps, String("new"))
		want, ok := modelSet(doc, path)
		if ok != (err == nil) || ok && (json.Unmarshal(changed, &got) != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("got %s, %v; want %v, %v", changed, err, want, ok)
		}
	})
}
