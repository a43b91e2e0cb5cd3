package effects

import (
	"fmt"
	"testing"
)

func TestArgsParse(t *testing.T) {
	const options = `{"--goal":{"key":"goal"},"--wait":{"key":"wait","value":true},"go":{"key":"wait","value":false}}`
	f := newFileFolder(t, nil)
	for line, want := range map[string]string{
		``:                               `{"words":[],"values":{},"problem":""}`,
		` bob's  [1] $x (y) - `:          `{"words":["bob's","[1]","$x","(y)","-"],"values":{},"problem":""}`,
		`"a b" c\ d 'go' '--wait'`:       `{"words":["a b","c d","go","--wait"],"values":{},"problem":""}`,
		`--goal 'it's "done" now' a`:     `{"words":["a"],"values":{"goal":"it's \"done\" now"},"problem":""}`,
		`--goal="x = \"y\" z" --wait go`: `"values":{"goal":"x = \"y\" z","wait":false},"problem":""`,
		`go --wait`:                      `"values":{"wait":true}`,
		`--goal --wait`:                  `"wait":true},"problem":"--goal needs a value"`,
		`--wait=no`:                      `"problem":"--wait takes no value"`,
		`--gaol x`:                       `"problem":"unknown option --gaol: the options are --goal, --wait, go"`,
		`a "b c`:                         `"words":["a","b c"],"values":{},"problem":"a quote is not closed"`,
	} {
		f.gives("args.parse", fmt.Sprintf(`{"line":%q,"options":%s}`, line, options), want)
	}
}
