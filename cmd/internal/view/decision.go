package view

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// A Migration is what moving a run to another spec would change.
type Migration struct {
	*Run
	machine.Migration
}

// Text puts the summary last, where a long diff cannot push it off the screen.
func (m Migration) Text() string {
	text := strings.TrimLeft(m.Diff+"\n"+Heading(m.report.Snapshot), "\n")
	if len(m.Changes) > 0 {
		text += "\nMigrating:\n" + indent(strings.Join(m.Changes, "\n"))
	} else if m.Error == nil {
		text += "\nMigrating keeps the settings, states, gates, rules and approvers, and the run fits."
	}
	return text
}

// Decided is several runs, each after a decision.
type Decided struct {
	Runs  []*Run   `json:"runs"`
	Error *Failure `json:"error,omitempty"`
}

// Text is empty, as each was shown when it ended.
func (Decided) Text() string { return "" }

// Leads says where the graph lets a run stop next after a decision at a gate, if those places are few.
func Leads(g *spec.Graph, gate spec.Node, kind machine.InputKind) string {
	var reached []spec.Node
	follow := func(from spec.Node, event string) {
		for _, e := range g.Edges(from) {
			if e.Event == event && e.To != gate && !slices.Contains(reached, e.To) {
				reached = append(reached, e.To)
			}
		}
	}
	follow(gate, string(kind))
	var stops []string
	verb, toWorker := "ends in ", true
	for i := 0; i < len(reached); i++ {
		n, kind := reached[i], g.State(reached[i].State).Kind
		if !n.Gate && kind == spec.Automatic {
			follow(n, "")
			continue
		} else if n.Gate || kind != spec.Final {
			verb = "goes to "
		}
		stops, toWorker = append(stops, n.String()), toWorker && !n.Gate && kind == spec.Waiting
	}
	if len(stops) > 3 && toWorker {
		return "The run goes to its worker."
	} else if len(stops) == 0 || len(stops) > 3 {
		return "The run goes on."
	}
	return "The run " + verb + strings.Join(stops, " or ") + "."
}

// Command is a shell line that takes a decision at a seq. Its data reads the same in sh, zsh and fish.
func Command(s machine.Snapshot, kind machine.InputKind, given json.RawMessage) string {
	line := fmt.Sprintf("machine %s %s --seq %d", kind, s.Run, s.Seq)
	if s.Signed {
		line += " --key FILE"
	}
	fields, _ := data.Parse(given)
	if len(fields) == 0 {
		return line
	}
	var compact bytes.Buffer
	json.Compact(&compact, given) // it has just been parsed
	quotable := strings.NewReplacer(`\\`, `\u005c`, `'`, `\u0027`).Replace(compact.String())
	return "printf %s '" + quotable + "' | " + line + " --data -"
}

// Question is what a person who approves or rejects s is shown. The given fields of its bound result are shown too.
func Question(s machine.Snapshot, bound []string, given json.RawMessage) string {
	text := s.View.Ask
	if s.NeedsConsent() {
		intent := s.Work.Intent
		text = fmt.Sprintf("Effect %s may already have run. Approving runs it again; rejecting takes it as failed.\n%s %s", intent.Name, intent.Effect, intent.With)
	}
	for _, field := range bound {
		if value := string(data.Lookup(s.Bound, field)); !slices.Contains([]string{"", `""`, "{}"}, value) {
			text += fmt.Sprintf("\nBound to %s %s", field, OneLine(value))
		}
	}
	if given != nil {
		text += fmt.Sprintf("\n\nYou give: %s", given)
	}
	return Heading(s) + "\n\n" + text
}
