package view

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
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
