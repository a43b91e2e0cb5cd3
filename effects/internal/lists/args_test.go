package lists

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/machine/machine/effects/internal/effecttest"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

func TestArgsParse(t *testing.T) {
	const options = `{"--goal":{"key":"goal"},"--wait":{"key":"wait","value":true},"go":{"key":"wait","value":false}}`
	f := effecttest.New(t, Handlers(), nil)
	for line, want := range map[string]string{
		``:                               `{"words":[],"values":{},"problem":""`,
		` bob's  [1] $x (y) - `:          `{"words":["bob's","[1]","$x","(y)","-"],"values":{},"problem":""`,
		`"a b" c\ d 'go' '--wait'`:       `{"words":["a b","c d","go","--wait"],"values":{},"problem":""`,
		`--goal 'it's "done" now' a`:     `{"words":["a"],"values":{"goal":"it's \"done\" now"},"problem":""`,
		`--goal="x = \"y\" z" --wait go`: `"values":{"goal":"x = \"y\" z","wait":false},"problem":""`,
		`go --wait`:                      `"values":{"wait":true}`,
		`--goal --wait`:                  `"wait":true},"problem":"--goal needs a value"`,
		`--wait=no`:                      `"problem":"--wait takes no value"`,
		`--gaol x`:                       `"problem":"unknown option --gaol: did you mean \"--goal\"?","sound":0,"misspelt":true`,
		`a b --speed x --gaol`:           `"problem":"unknown option --speed: the options are --goal, --wait, go","sound":2,"misspelt":false`,
		`@"a b" --goal "c`:               `"words":["@a b"],"values":{"goal":"c"},"problem":"a quote is not closed","sound":1,"misspelt":false`,
		`a "b c`:                         `"words":["a","b c"],"values":{},"problem":"a quote is not closed"`,
	} {
		f.Gives("args.parse", fmt.Sprintf(`{"line":%q,"options":%s}`, line, options), want)
	}
}

func FuzzArgsParse(f *testing.F) {
	f.Add(`--goal="x = \"y\"" bob's 'a b' c\ d --wait`)
	f.Add(`a "b c`)
	var with argsWith
	if err := json.Unmarshal([]byte(`{"options":{"--goal":{"key":"goal"},"--wait":{"key":"wait","value":true}}}`), &with); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if with.Line = line; !utf8.ValidString(line) {
			return
		}
		out, err := argsParse(t.Context(), machine.Request{}, with)
		if _, bad := json.Marshal(out); err != nil || bad != nil {
			t.Fatal(err, bad)
		}
		if !strings.ContainsAny(line, `"'\-`) && !slices.Equal(out.Words, strings.Fields(line)) {
			t.Fatalf("plain words came out as %q", out.Words)
		}
		if strings.Contains(line, `\`) {
			return
		}
		with.Line = `--goal "` + strings.ReplaceAll(line, `"`, `\"`) + `"`
		if out, _ = argsParse(t.Context(), machine.Request{}, with); data.Text(out.Values["goal"]) != line {
			t.Fatalf("in quotes it came out as %s", out.Values["goal"])
		}
	})
}
