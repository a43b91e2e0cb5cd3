package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// A Run is where a command left a run.
type Run struct {
	Run        string          `json:"run"`
	Lifecycle  string          `json:"lifecycle"`
	State      string          `json:"state"`
	Phase      machine.Phase   `json:"phase"`
	Seq        int             `json:"seq"`
	Parent     string          `json:"parent,omitempty"`
	Owner      string          `json:"owner,omitempty"`
	Instruct   string          `json:"instruct"` // at a gate, what the person is asked
	Scope      *spec.Scope     `json:"scope,omitempty"`
	WaitingFor []string        `json:"waiting_for,omitzero"`
	Says       []string        `json:"says,omitempty"`
	Refusal    string          `json:"refusal,omitempty"` // of the latest command that was journalled
	Stopped    string          `json:"stopped,omitempty"` // why it is interrupted
	Warning    string          `json:"warning,omitempty"`
	Outdated   bool            `json:"spec_changed,omitempty"`
	MovedFrom  string          `json:"moved_from,omitempty"` // where the repository was
	Stranded   *Failure        `json:"stranded,omitempty"`   // why the run cannot follow it
	Away       string          `json:"away,omitempty"`       // the remote that it has been handed to
	Next       []machine.Next  `json:"next"`
	Summary    json.RawMessage `json:"summary"`
	Returns    json.RawMessage `json:"returns,omitempty"`
	Error      *Failure        `json:"error,omitempty"`

	// ParentWaits says that the run which started this one has not ended.
	ParentWaits bool `json:"-"`
	report      machine.Report
}

// NewRun shows r after a command that ended with err.
func NewRun(r machine.Report, err error) Run {
	j := Run{Run: r.Run, Lifecycle: r.Lifecycle, State: r.Node.State, Phase: r.Phase, Seq: r.Seq, Parent: r.Parent, Owner: r.Owner,
		Instruct: cmp.Or(r.View.Instruct, r.View.Ask), Scope: r.View.Scope, Says: r.Says, Refusal: r.Refusal, Stopped: stopped(r),
		Warning: r.View.Warning, Outdated: r.Outdated, Next: Applicable(r), Summary: r.View.Summary, Returns: r.View.Returns, Error: FailureOf(err),
		MovedFrom: r.MovedFrom, Stranded: FailureOf(r.Stranded), Away: r.Away, report: r}
	if j.Summary == nil {
		j.Summary = json.RawMessage("{}")
	}
	if r.Phase == machine.Awaiting {
		j.WaitingFor = append([]string{}, r.WaitingFor...)
	}
	return j
}

// inapplicable is the key under which a summary lists the events that are not worth offering now.
const inapplicable = "inapplicable"

// Applicable lists the commands that may follow, without those that the summary rules out.
func Applicable(r machine.Report) []machine.Next {
	if isAway(r) {
		return []machine.Next{{Command: "machine pull " + r.Run, Doc: "take it back"}}
	}
	var events []string
	if summary, err := data.Parse(r.View.Summary); err == nil && json.Unmarshal(summary.Get(inapplicable), &events) != nil {
		events = nil
	}
	return slices.DeleteFunc(r.Next(), func(n machine.Next) bool {
		return n.Event != "" && strings.HasPrefix(n.Command, "machine step ") && slices.Contains(events, n.Event)
	})
}

func stopped(r machine.Report) string {
	switch {
	case r.Phase != machine.Interrupted || r.Work == nil:
		return ""
	case r.Work.Error == "" && r.Work.Intent != nil:
		return fmt.Sprintf("effect %s (%s) did not finish", r.Work.Intent.Name, r.Work.Intent.Effect)
	}
	return r.Work.Error
}

// Snapshot is the run as it is stored.
func (r Run) Snapshot() machine.Snapshot { return r.report.Snapshot }

// NeedsPerson reports whether the run waits for a decision.
func (r Run) NeedsPerson() bool {
	return r.Away == "" && (r.Phase == machine.AtGate || r.Phase != machine.Running && r.report.NeedsConsent())
}

func isAway(r machine.Report) bool { return r.Away != "" && r.Phase != machine.Final }

// Heading is one line on where s is.
func Heading(s machine.Snapshot) string {
	return fmt.Sprintf("%s (%s): %s, seq %d", s.Run, s.Lifecycle, where(s.Phase, s.Node.State), s.Seq)
}

func where(phase machine.Phase, state string) string {
	switch phase {
	case machine.AtGate:
		return "at the gate of " + state
	case machine.Final:
		return "ended in " + state
	}
	return string(phase) + " in " + state
}

// Text leaves out the instruction after a command that failed and changed nothing.
func (r Run) Text() string {
	var out lines
	for _, text := range r.Says {
		out.add("%s", text)
	}
	out.add("%s", Heading(r.report.Snapshot))
	if r.Error == nil && !r.report.Changed && r.Stopped != "" {
		out.add("stopped: %s", r.Stopped)
	} else if r.Error == nil && !r.report.Changed && r.Refusal != "" {
		out.add("last refusal: %s", r.Refusal)
	}
	if notice := Displaced(r.report); notice != "" && r.Error == nil {
		out.add("%s", notice)
	}
	if r.showsView() && !PointsElsewhere(r.report) {
		r.addView(&out)
	}
	addNext(&out, r.following())
	return out.String()
}

// Displaced says that a run has been handed over or has not followed its repository, or is "".
func Displaced(r machine.Report) string {
	if isAway(r) {
		return fmt.Sprintf("This is the run as it was handed to %s. `machine status %s --remote` shows it as it is there.", r.Away, r.Run)
	} else if r.Stranded != nil {
		return strings.Join(FailureOf(r.Stranded).Lines(), "\n")
	} else if r.MovedFrom != "" {
		return fmt.Sprintf("The repository was in %s. Before you work, run `machine step %s`, which brings the run here.", r.MovedFrom, r.Run)
	}
	return ""
}

// PointsElsewhere reports whether the run's instruction could send a worker to where the run no longer is.
func PointsElsewhere(r machine.Report) bool {
	return isAway(r) || r.MovedFrom != "" || r.Stranded != nil && r.View.Scope != nil
}

func (r Run) showsView() bool { return r.Error == nil || r.report.Changed }

// Warnings says why there is no summary.
func (r Run) Warnings(json bool) []string {
	if json || r.Warning == "" || !r.showsView() {
		return nil
	}
	return []string{"warning: " + r.Warning}
}

func (r Run) addView(out *lines) {
	if r.Instruct != "" {
		out.add("%s", r.Instruct)
	}
	r.addWait(out)
	if r.Returns != nil {
		r.addFields(out, "returns", r.Returns, nil)
	} else {
		r.addFields(out, "summary", r.Summary, nil)
	}
	if r.Outdated {
		out.add("note: %s", r.outdated())
	}
}

func (r Run) outdated() string {
	if !r.Outdated {
		return ""
	}
	return "the spec has changed; this run keeps the old one unless a person runs `machine migrate " + r.Run + "`"
}

func (r Run) addWait(out *lines) {
	if len(r.WaitingFor) > 0 {
		out.add("waiting for: %s", strings.Join(r.WaitingFor, ", "))
	} else if len(r.report.Ended) > 0 {
		out.add("ended: %s", strings.Join(r.report.Ended, ", "))
	}
}

func (r Run) addFields(out *lines, title string, fields json.RawMessage, seen data.Object) {
	if text, _ := document.Format(r.shown(fields, seen)); text != "" {
		out.add("%s:\n%s", title, indent(text))
	}
}

// shown leaves out the fields that the spec does not show, and those that are as in seen.
func (r Run) shown(fields json.RawMessage, seen data.Object) json.RawMessage {
	all, err := data.Parse(fields)
	if err != nil {
		return fields
	}
	show := r.report.View.Show
	return slices.DeleteFunc(all, func(m data.Member) bool {
		return r.Returns == nil && m.Key == inapplicable || len(show) > 0 && !slices.Contains(show, m.Key) || bytes.Equal(m.Value, seen.Get(m.Key))
	}).JSON()
}

// following lists the commands that may come next, for this run or the one that started it.
func (r Run) following() []machine.Next {
	if r.Phase == machine.Final && r.ParentWaits {
		return []machine.Next{{Command: "machine step " + r.Parent, Doc: "the run that started this one"}}
	}
	return r.Next
}

func addNext(out *lines, next []machine.Next) {
	if len(next) > 0 {
		out.add("next:")
	}
	for _, n := range next {
		out.add("  %s", strings.TrimSuffix(n.Command+"  # "+note(n), "  # "))
	}
}

func note(n machine.Next) string {
	if len(n.Optional) > 0 {
		n.Doc += " (optional: " + strings.Join(n.Optional, ", ") + ")"
	}
	return strings.Join(strings.Fields(n.Doc), " ")
}
