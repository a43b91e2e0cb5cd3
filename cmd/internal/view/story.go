package view

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// A Story is a Log told command by command: what was sent, what was said of it, and where it led.
type Story struct{ *Log }

// A Step is one command of a story, with the effects that followed it.
type Step struct {
	Seq     int               `json:"seq"`  // of its first entry
	Last    int               `json:"last"` // and of its last
	Time    time.Time         `json:"time"`
	Kind    machine.InputKind `json:"kind"`
	Name    string            `json:"name"`
	Given   []Field           `json:"given,omitempty"`
	Signer  string            `json:"signer,omitempty"`
	Says    []string          `json:"says,omitempty"`
	Outcome *machine.Error    `json:"outcome,omitempty"`
	Where   string            `json:"where,omitempty"` // it led, if that is elsewhere
}

// A Field is a part of a command's data. A list of texts has one on each line, and any other value is JSON.
type Field struct {
	Key   string `json:"key"`
	Value string `json:"value"`

	raw json.RawMessage
}

// Steps groups a journal's entries by command.
func Steps(entries []machine.Entry) []Step {
	steps, at := []Step{}, ""
	for i, e := range entries {
		if e.Input.Kind != machine.Result || i == 0 {
			steps = append(steps, newStep(e))
		}
		step := &steps[len(steps)-1]
		step.Last, step.Says, step.Outcome = e.Seq, append(step.Says, e.Says...), cmp.Or(e.Outcome, step.Outcome)
		if i+1 < len(entries) && entries[i+1].Input.Kind == machine.Result {
			continue
		}
		if now := where(e.Phase, e.State); now != at {
			step.Where, at = now, now
		}
	}
	return steps
}

func newStep(e machine.Entry) Step {
	in := e.Input
	step := Step{Seq: e.Seq, Time: in.Time, Kind: in.Kind, Name: cmp.Or(in.Event, string(in.Kind))}
	switch in.Kind {
	case machine.Wake:
		step.Name = "the wait is over"
		return step
	case machine.Constrain:
		step.Name = string(in.Kind) + " " + in.Event
	case machine.Migrate:
		step.Name += " to " + in.Source
	}
	for _, r := range in.Renames {
		step.Name += " " + r.From + " to " + r.To
	}
	fields, _ := data.Parse(in.Data) // anything else is no payload
	for _, f := range fields {
		given := Field{f.Key, string(f.Value), f.Value}
		if texts := []string{}; json.Unmarshal(f.Value, &given.Value) != nil && json.Unmarshal(f.Value, &texts) == nil {
			given.Value = strings.Join(texts, "\n")
		}
		step.Given = append(step.Given, given)
	}
	if in.Signature != nil {
		step.Signer = in.Signature.Signer
	}
	return step
}

// Text leaves out the effects.
func (s Story) Text() string {
	var out lines
	for _, step := range Steps(s.Decoded) {
		out.add("%s  %s", step.Time.Format("2006-01-02 15:04"), step.command())
		for _, said := range step.Says {
			for line := range strings.Lines(said) {
				out.add("  %s", OneLine(line))
			}
		}
		if step.Outcome != nil {
			out.add("  %s: %s", step.Outcome.Code, firstLine(step.Outcome.Message))
		}
		if step.Where != "" {
			out.add("  -> %s", step.Where)
		}
	}
	return out.String()
}

func (s Step) command() string {
	words := []string{s.Name}
	for _, f := range s.Given {
		words = append(words, f.Key+"="+Clip(word(f.raw), 80))
	}
	if s.Signer != "" {
		words = append(words, "(signed by "+s.Signer+")")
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
