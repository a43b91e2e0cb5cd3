package view

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// A Story is a Log told command by command: what was sent, what was said of it, and where it led.
type Story struct{ *Log }

// Text leaves out the effects.
func (s Story) Text() string {
	var out lines
	var at string
	for i, e := range s.Decoded {
		if e.Input.Kind != machine.Result {
			out.add("%s  %s", e.Input.Time.Format("2006-01-02 15:04"), command(e.Input))
		}
		for _, said := range e.Says {
			for line := range strings.Lines(said) {
				out.add("  %s", OneLine(line))
			}
		}
		if e.Outcome != nil {
			out.add("  %s: %s", e.Outcome.Code, firstLine(e.Outcome.Message))
		}
		if i+1 < len(s.Decoded) && s.Decoded[i+1].Input.Kind == machine.Result {
			continue
		}
		if now := where(e.Phase, e.State); now != at {
			out.add("  -> %s", now)
			at = now
		}
	}
	return out.String()
}

func command(in machine.Input) string {
	words := []string{cmp.Or(in.Event, string(in.Kind))}
	switch in.Kind {
	case machine.Wake:
		return "the wait is over"
	case machine.Constrain:
		words = []string{string(in.Kind), in.Event}
	case machine.Migrate:
		words = append(words, "to", in.Source)
	}
	for _, r := range in.Renames {
		words = append(words, r.From, "to", r.To)
	}
	fields, _ := data.Parse(in.Data) // anything else is no payload
	for _, f := range fields {
		words = append(words, f.Key+"="+Clip(word(f.Value), 80))
	}
	if in.Signature != nil {
		words = append(words, "(signed by "+in.Signature.Signer+")")
	}
	return strings.Join(words, " ")
}

// word is a value as JSON, without the quotes of a text that needs none.
func word(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	} else if text == "" || strings.ContainsAny(text, " \t\r\n\"") {
		return string(data.String(text))
	}
	return text
}
