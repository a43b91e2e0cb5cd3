package document

import (
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/machine/machine/effects/internal/record"
)

func seed(f *testing.F) {
	for _, text := range []string{
		"a: 1 # note\nb: [x, 'y']\nc: `make`\n",
		"r:\n\tids:\n\t- a\n\t- k: v\n\t  j: {}\ne: |\n  one\n\n   two\nf: >-\n  a\n  b\n",
		"Here:\r\n```my-block\r\ns: a: b\r\n```\r\n~~~\nls\n~~~",
		`{"a": [1.5, true, null, {"b": "\ud83d\ude00"}]}`,
		"a: &x {k: 1}\nb: {<<: *x, j: [*x]}\n---\n",
		"## Attempt 1\n- **result**: red\nout:\n```\nwant 4\n```\nprose\n\n## Attempt 2\nresult: green",
		"s: Fix #12: rows # why\nl:\n- #1 why\n  k: [a #2,\n   b]\n- 'x' #3\n? q\n",
		"\xff\xfea\x00:\x00 \x00\xe9\x00",
	} {
		f.Add([]byte(text))
	}
}

// readsBack checks that Record reads what Format makes of obj, which holds only text.
func readsBack(t *testing.T, obj json.RawMessage) {
	t.Helper()
	written, err := Format(obj)
	if err != nil {
		t.Fatalf("cannot write %s: %v", obj, err)
	}
	saved, err := Text([]byte("```x\n" + written + "```\n"))
	if err != nil {
		t.Fatal(err)
	}
	body, _ := Unfence(saved)
	read, err := Record(body)
	var got, want any
	if err != nil || json.Unmarshal(read, &got) != nil || json.Unmarshal(obj, &want) != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("wrote %s as\n%s\nand read %s, %v", obj, written, read, err)
	}
}

func FuzzRecord(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		text, err := Text(input)
		if err != nil {
			return
		}
		if obj, err := Record(text); err == nil {
			readsBack(t, obj)
		}
		obj, _ := json.Marshal(map[string]any{text: []any{text, map[string]string{"k": text}}})
		readsBack(t, obj)
	})
}

func FuzzData(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		raw, err := Data(input)
		if err != nil {
			return
		}
		if again, err := Data(raw); err != nil || string(again) != string(raw) || !utf8.Valid(raw) {
			t.Fatalf("read %s, which reads as %s, %v", raw, again, err)
		}
	})
}

// A field that is set under a heading can be read there, and no record is lost.
func FuzzSet(f *testing.F) {
	seed(f)
	f.Add([]byte("#comment\n prose"))
	f.Add([]byte("out:\n```\ncut short"))
	f.Add([]byte("out:\n```\n\n```\n indented prose"))
	f.Add([]byte("  result: old\n  other: kept\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		text, err := Text(append([]byte("## Head\n"), input...))
		if err != nil {
			return
		}
		before, err := record.Blocks(text)
		if err != nil {
			return
		}
		changed, found := record.Set(text, "head", record.Object{{Key: "result", Value: "new value"}})
		after, err := record.Blocks(changed)
		if !found || err != nil {
			t.Fatalf("changed to\n%s\nfound %v, %v", changed, found, err)
		}
		count := func(blocks []record.Block) (set, others int) {
			for _, b := range blocks {
				for _, field := range b.Fields {
					if field.Key != "result" {
						others++
					} else if field.Value == "new value" {
						set++
					}
				}
			}
			return set, others
		}
		_, want := count(before)
		if set, others := count(after); set == 0 || others != want {
			t.Fatalf("changed to\n%s\nwhich reads as %v", changed, after)
		}
	})
}
