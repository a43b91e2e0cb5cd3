package argv

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// Every key=value that is accepted stands in the data as it was typed.
func FuzzPairs(f *testing.F) {
	f.Add("a=1\nb.c=x=y\na=\"2\"\nb.d=")
	f.Add("a=1\na.b=2")
	f.Fuzz(func(t *testing.T, lines string) {
		pairs := strings.Split(lines, "\n")
		raw, err := Payload{Pairs: pairs}.Read(nil)
		if err != nil {
			return
		}
		var all any
		if err := json.Unmarshal(raw, &all); err != nil {
			t.Fatal(err)
		}
		typed := map[string][]any{}
		for _, pair := range pairs {
			key, value, _ := strings.Cut(pair, "=")
			typed[key] = append(typed[key], value)
		}
		for key, want := range typed {
			got := all
			for name := range strings.SplitSeq(key, ".") {
				got = got.(map[string]any)[name]
			}
			if len(want) == 1 {
				got = []any{got}
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%s is not %q in %s", key, want, raw)
			}
		}
	})
}
