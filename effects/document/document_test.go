package document

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// check compares a result with want, which is JSON or "error: " and part of a message.
func check(t *testing.T, input string, got json.RawMessage, err error, want string) {
	t.Helper()
	if message, ok := strings.CutPrefix(want, "error: "); ok {
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q: got %s, %v; want an error with %q", input, got, err, message)
		}
	} else if err != nil || string(got) != want {
		t.Errorf("%q:\n got %s, %v\nwant %s", input, got, err, want)
	}
}

func TestRecord(t *testing.T) {
	for input, want := range map[string]string{
		"z: 0012345\na: true\n":                      `{"z":"0012345","a":"true"}`,
		"decided: -\nsummary: fix: it's #12 # note":  `{"decided":"-","summary":"fix: it's #12"}`,
		"detail: a.md#attempt-1   #note":             `{"detail":"a.md#attempt-1"}`,
		"command: `go test ./x`  \nb: \"q # r\" # c": `{"command":"go test ./x","b":"q # r"}`,
		"command: grep 'a # b' f":                    `{"command":"grep 'a # b' f"}`,
		"a: [T-1, 2]\nb: []\nc: [ -f x ]\nd:":        `{"a":["T-1","2"],"b":[],"c":"[ -f x ]","d":""}`,
		"p:\n- a\n* b # c\n1. c\nq: 1":               `{"p":["a","b","c"],"q":"1"}`,
		"r:\n\tdrift:\n\t\tid: D-1\n\t\tto: /a b":    `{"r":{"drift":{"id":"D-1","to":"/a b"}}}`,
		"read:\n  - file: a\n    why: b\n  - c":      `{"read":[{"file":"a","why":"b"},"c"]}`,
		"e: |\n  a: 1\n\n   # b\nf: 2":               `{"e":"a: 1\n\n # b\n","f":"2"}`,
		"f:\n  - a.go :: \"T\"\n    want 5\nin: no":  `{"f":["a.go :: \"T\"\nwant 5"],"in":"no"}`,
		"f:\n  - a\n    - b\n  - c":                  `{"f":["a","b","c"]}`,
		"s: one\n  two":                              `{"s":"one two"}`,
		"a: 1\n\na: 2":                               `error: line 3: key "a" is repeated`,
		"a: 1\n  b: 2":                               `error: line 2: key "b" is indented`,
		"a: 1\nprose":                                "error: line 2: want `key: value`",
		"# nothing\n":                                "error: no `key: value` lines",
	} {
		got, err := Record(input)
		check(t, input, got, err, want)
	}
}

func TestData(t *testing.T) {
	for input, want := range map[string]string{
		`{"b": 1.50, "a": [true, null]}`:         `{"b":1.50,"a":[true,null]}`,
		"b: 010\na: [yes, 1e3]\nc:\nd: 'null'":   `{"b":"010","a":["yes","1e3"],"c":null,"d":"null"}`,
		"Here:\r\n```json\r\n{\"a\":1}\r\n```":   `{"a":1}`,
		"```sh\nls\n```\n~~~\na: 1\n~~~\nBye":    `{"a":"1"}`,
		"plan: |\n  ```\n  a: 1\n  ```\n":        "{\"plan\":\"```\\na: 1\\n```\\n\"}",
		"```my-block\ns: a: b\n```":              `{"s":"a: b"}`,
		"\xef\xbb\xbfa: 1\rb: 2":                 `{"a":"1","b":"2"}`,
		"\xff\xfea\x00:\x00 \x00\xe9\x00":        `{"a":"é"}`,
		"a: &x {k: 1}\nb: {<<: *x, j: 2}":        `{"a":{"k":"1"},"b":{"j":"2","k":"1"}}`,
		"a: caf\xe9":                             "error: not UTF-8",
		`{"a": 1, "a": 2}`:                       `error: key "a" is repeated`,
		"a: 1\na: 2":                             `error: line 2: key "a" is repeated`,
		"a: 1\n---\nb: 2":                        "error: second YAML document",
		"a: &a [*a]":                             "error: nested more than",
		"a: [1":                                  "error: line 1",
		"```\na: 1\n```\ntext\n```\nb: 2\n```\n": "error: 2 fenced blocks",
		" \n":                                    "error: empty",
	} {
		got, err := Data([]byte(input))
		check(t, input, got, err, want)
	}
}

func TestFormat(t *testing.T) {
	got, err := Format(json.RawMessage(`{"work":"T-1","n":2,"skip":null,"s":"ok\nstatus: done","out":"want 4\n\tgot 3\n",
		"r":{"ids":["a",{"k":"v","j":[]}]}}`))
	want := "work: T-1\nn: 2\ns: \"ok\\nstatus: done\"\nout: |\n  want 4\n  \tgot 3\nr:\n  ids:\n    - a\n    - k: v\n      j: []\n"
	if err != nil || got != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
}

func TestFormatReadsBack(t *testing.T) {
	pieces := []string{"a", "b", "1", " ", "\n", "\n", "\t", "\r", ":", ": ", "#", " # ", "- ", "-", "|", ">", "`", "```",
		`"`, "'", `\`, "[", "]", "{", "}", ",", "=", "---", "\u00a0", "\u2028", "\x00", "é", "null"}
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "")
	})
	var value func(depth int) *rapid.Generator[any]
	value = func(depth int) *rapid.Generator[any] {
		if depth == 0 {
			return text.AsAny()
		}
		inner := value(depth - 1)
		return rapid.OneOf(text.AsAny(), rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(text, inner, 0, 3).AsAny())
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(text, value(3), 1, 4).Draw(t, "record")
		encoded, _ := json.Marshal(want)
		written, err := Format(encoded)
		if err != nil {
			t.Fatal(err)
		}
		saved, err := Text([]byte("```x\n" + written + "```\n"))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := Unfence(saved)
		read, err := Record(body)
		var got map[string]any
		if err != nil || json.Unmarshal(read, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("wrote %s as\n%s\nand read %s, %v", encoded, written, read, err)
		}
	})
}
