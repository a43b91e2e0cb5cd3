package lists

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

type argsWith struct {
	Line    string `json:"line"`
	Options map[string]struct {
		Key   string          `json:"key"`
		Value json.RawMessage `json:"value"`
	} `json:"options"`
}

type argsOut struct {
	Words    []string                   `json:"words"`
	Values   map[string]json.RawMessage `json:"values"`
	Problem  string                     `json:"problem"`
	Sound    int                        `json:"sound"`
	Misspelt bool                       `json:"misspelt"`
}

func argsParse(_ context.Context, _ machine.Request, with argsWith) (argsOut, error) {
	out := argsOut{Words: []string{}, Values: map[string]json.RawMessage{}}
	fault := func(format string, args ...any) {
		if out.Problem == "" {
			out.Problem = fmt.Sprintf(format, args...)
		}
	}
	words, closed := splitWords(with.Line)
	for len(words) > 0 {
		if !closed && len(words) == 1 {
			fault("a quote is not closed")
		}
		w := words[0]
		words = words[1:]
		name, value, joined := w.text, "", false
		if w.isFlag() {
			name, value, joined = strings.Cut(w.text, "=")
		}
		option, known := with.Options[name]
		switch {
		case w.quoted || !known && !w.isFlag():
			if out.Words = append(out.Words, w.text); out.Problem == "" {
				out.Sound++
			}
		case !known:
			names := slices.Sorted(maps.Keys(with.Options))
			near := spec.Suggest(name, names)
			out.Misspelt = out.Misspelt || out.Problem == "" && near != ""
			fault("unknown option %s: %s", name, cmp.Or(near, "the options are "+strings.Join(names, ", ")))
		case option.Value != nil:
			if joined {
				fault("%s takes no value", name)
			}
			out.Values[option.Key] = option.Value
		default:
			if !joined && len(words) > 0 && !words[0].isFlag() {
				value, words = words[0].text, words[1:]
			}
			if value == "" {
				fault("%s needs a value", name)
			}
			out.Values[option.Key] = data.String(value)
		}
	}
	if !closed { // in an option's value
		fault("a quote is not closed")
	}
	return out, nil
}

type typedWord struct {
	text   string
	quoted bool // it starts with a quote
}

func (w typedWord) isFlag() bool { return !w.quoted && len(w.text) > 1 && w.text[0] == '-' }

// splitWords is not a shell's splitting: prose with apostrophes, brackets and $ must survive it.
func splitWords(line string) (words []typedWord, closed bool) {
	for {
		if line = strings.TrimLeftFunc(line, unicode.IsSpace); line == "" {
			return words, true
		}
		w := typedWord{quoted: line[0] == '"' || line[0] == '\''}
		var text []rune
		var quote rune
		rest := []rune(line)
		for ; len(rest) > 0 && (quote != 0 || !unicode.IsSpace(rest[0])); rest = rest[1:] {
			switch c := rest[0]; {
			case c == '\\' && quote != '\'' && len(rest) > 1 && strings.ContainsRune(` "'`, rest[1]):
				rest = rest[1:]
				text = append(text, rest[0])
			case quote != 0 && c == quote && (len(rest) == 1 || unicode.IsSpace(rest[1])):
				quote = 0
			case quote == 0 && (c == '"' || c == '\'') && (len(text) == 0 || string(text) == "@" || text[len(text)-1] == '='):
				quote = c
			default:
				text = append(text, c)
			}
		}
		w.text, line = string(text), string(rest)
		if words = append(words, w); quote != 0 {
			return words, false
		}
	}
}
