package docs

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/effects/internal/effecttest"
	"github.com/machine/machine/spec/data"
)

// readAsYAML gives what each reader that starts from YAML makes of text.
func readAsYAML(t *testing.T, text string) map[string]json.RawMessage {
	f, got := effecttest.New(t, Handlers(), nil), map[string]json.RawMessage{}
	read := func(effect, text, field string) json.RawMessage {
		return data.Lookup([]byte(f.Run(effect, `{"text":`+string(data.String(text))+`}`)), field)
	}
	for how, saved := range map[string]string{
		"bare":     text,
		"crlf":     "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"yaml":     "~~~yaml\n" + text + "\n~~~\n",
		"labelled": "```my-return\n" + text + "\n```\n",
		"indented": "  ```\n  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n  ```\n",
	} {
		got["data, "+how], _ = document.Data([]byte(saved))
		got["doc.yaml, "+how] = read("doc.yaml", saved, "value")
	}
	got["front matter"] = read("doc.markdown", "---\n"+text+"\n---\n", "front")
	return got
}

func TestEveryReaderEndsAValueAtTheSamePlace(t *testing.T) {
	for text, want := range map[string]string{
		"s: Fix #12 in the parser":                    `{"s":"Fix #12 in the parser"}`,
		"s: Fix #12, #13\t#14 # why #15":              `{"s":"Fix #12, #13\t#14"}`,
		"x: 1 # why\n#2 is next\ny: 2 #why\nz: a#3":   `{"x":"1","y":"2","z":"a#3"}`,
		"s: Fix #12: rows, and [more]":                `{"s":"Fix #12: rows, and [more]"}`,
		"s: #12\nt: é, #13":                           `{"s":"#12","t":"é, #13"}`,
		"s: 7 #12\nt: null #13":                       `{"s":"7 #12","t":"null #13"}`,
		"c: grep 'a # b' f # why":                     `{"c":"grep 'a # b' f"}`,
		"a:\n  b:\n    s: Fix #12\n  t: x":            `{"a":{"b":{"s":"Fix #12"},"t":"x"}}`,
		"l:\n- Fix #12: rows\n- #13\n- k: see #14":    `{"l":["Fix #12: rows","#13",{"k":"see #14"}]}`,
		"l: [see #12, #13] # why\nm: {k: a #1, j: b}": `{"l":["see #12","#13"],"m":{"k":"a #1","j":"b"}}`,
		"l: [\n  see #12,\n  b\n  ]":                  `{"l":["see #12","b"]}`,
		"s: Fix #12 in\n  the parser\nt: x":           `{"s":"Fix #12 in the parser","t":"x"}`,
		"s: Fix\n  bug #12\nt: #13 is\n  mended":      `{"s":"Fix bug #12","t":"#13 is mended"}`,
		"l: [#12,#13]":                                `{"l":["#12","#13"]}`,
		"s:\n  Fix #12":                               `{"s":"Fix #12"}`,
		"\"k #1\": v #2\nq: \"a #3: b\" # why":        `{"k #1":"v #2","q":"a #3: b"}`,
		"b: |\n  a #1: # b\ns: Fix #12":               `{"b":"a #1: # b\n","s":"Fix #12"}`,
	} {
		got := readAsYAML(t, text)
		got["record"], _ = document.Record(text)
		for reader, value := range got {
			if string(value) != want {
				t.Errorf("%q as %s:\n got %s\nwant %s", text, reader, value, want)
			}
		}
	}
}

func TestYAMLKeepsACommentThatFollowsNoPlainText(t *testing.T) {
	for text, want := range map[string]string{
		"a: \"x\" #1 why\nb: [y] #2 why\ns: Fix #12": `{"a":"x","b":["y"],"s":"Fix #12"}`,
		"a: #1 why\n  b: c\nl: #2 why\n- d":          `{"a":{"b":"c"},"l":["d"]}`,
		"l:\n- a\n- #1 why\n  k: v\n- #2 why\n  - b": `{"l":["a",{"k":"v"},["b"]]}`,
		"a: | #1 why\n  text\n":                      `{"a":"text\n"}`,
		"l: [ #1 why\n  a, #2 why\n  b\n  ] #3 why":  `{"l":["a","b"]}`,
		"a: &x Fix #12\nb: *x #1 why\nn:":            `{"a":"Fix #12","b":"Fix #12","n":null}`,
		"a: 'x\u2028  y' #1 why\ns: Fix #12":         `{"a":"x\u2028y","s":"Fix #12"}`,
	} {
		for reader, value := range readAsYAML(t, text) {
			if string(value) != want {
				t.Errorf("%q as %s:\n got %s\nwant %s", text, reader, value, want)
			}
		}
	}
}
