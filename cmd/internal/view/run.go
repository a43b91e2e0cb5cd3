package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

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
		Warning: r.View.Warning, Outdated: r.Outdated, Next: r.Next(), Summary: r.View.Summary, Returns: r.View.Returns, Error: FailureOf(err),
		MovedFrom: r.MovedFrom, Stranded: FailureOf(r.Stranded), report: r}
	if j.Summary == nil {
		j.Summary = json.RawMessage("{}")
	}
	if r.Phase == machine.Awaiting {
		j.WaitingFor = append([]string{}, r.WaitingFor...)
	}
	return j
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

// Offers lists the events and decisions that the run takes now.
func (r Run) Offers() []machine.Offer { return r.report.Offers }

// NeedsPerson reports whether the run waits for a decision.
func (r Run) NeedsPerson() bool { return r.Phase == machine.AtGate || r.report.NeedsConsent() }

// Heading is one line on where s is.
func Heading(s machine.Snapshot) string {
	where := string(s.Phase) + " in"
	switch s.Phase {
	case machine.AtGate:
		where = "at the gate of"
	case machine.Final:
		where = "ended in"
	}
	return fmt.Sprintf("%s (%s): %s %s, seq %d", s.Run, s.Lifecycle, where, s.Node.State, s.Seq)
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
	r.addNext(&out)
	return out.String()
}

// Displaced says that a run has not followed its repository, or is "".
func Displaced(r machine.Report) string {
	if r.Stranded != nil {
		return strings.Join(FailureOf(r.Stranded).Lines(), "\n")
	} else if r.MovedFrom != "" {
		return fmt.Sprintf("The repository was in %s. Before you work, run `machine step %s`, which brings the run here.", r.MovedFrom, r.Run)
	}
	return ""
}

// PointsElsewhere reports whether the run's instruction could send a worker to where the repository was.
func PointsElsewhere(r machine.Report) bool {
	return r.MovedFrom != "" || r.Stranded != nil && r.View.Scope != nil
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
	if len(r.WaitingFor) > 0 {
		out.add("waiting for: %s", strings.Join(r.WaitingFor, ", "))
	}
	title, fields := "summary", r.Summary
	if r.Returns != nil {
		title, fields = "returns", r.Returns
	}
	if all, err := data.Parse(fields); err == nil && len(r.report.View.Show) > 0 {
		fields = slices.DeleteFunc(all, func(m data.Member) bool { return !slices.Contains(r.report.View.Show, m.Key) }).JSON()
	}
	if text, _ := document.Format(fields); text != "" {
		out.add("%s:\n%s", title, indent(text))
	}
	if r.Outdated {
		out.add("note: the spec has changed; this run keeps the old one unless a person runs `machine migrate %s`", r.Run)
	}
}

func (r Run) addNext(out *lines) {
	next := r.Next
	if r.Phase == machine.Final && r.ParentWaits {
		next = []machine.Next{{Command: "machine step " + r.Parent, Doc: "the run that started this one"}}
	}
	if len(next) > 0 {
		out.add("next:")
	}
	for _, n := range next {
		note := n.Doc
		if len(n.Optional) > 0 {
			note = strings.TrimSpace(note + " (optional: " + strings.Join(n.Optional, ", ") + ")")
		}
		if note != "" {
			note = "  # " + strings.Join(strings.Fields(note), " ")
		}
		out.add("  %s%s", n.Command, note)
	}
}

// Runs is a list of runs, and the ids of those that cannot be read.
type Runs struct {
	Runs    []Run    `json:"runs"`
	Damaged []string `json:"damaged,omitempty"`
	All     bool     `json:"-"` // finished ones were asked for too
}

// Text is a table.
func (l Runs) Text() string {
	if len(l.Runs) == 0 && l.All {
		return "no runs"
	} else if len(l.Runs) == 0 {
		return "no unfinished runs"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tLIFECYCLE\tSTATE\tPHASE")
	for _, r := range l.Runs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", r.Run, r.Lifecycle, r.State, r.Phase)
	}
	table.Flush()
	return text.String()
}

// Warnings names the damaged runs.
func (l Runs) Warnings(bool) (text []string) {
	for _, id := range l.Damaged {
		text = append(text, "warning: run "+id+" is damaged: its snapshot cannot be read")
	}
	return text
}
