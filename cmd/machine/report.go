package main

import (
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

// A runJSON is a run as --json shows it.
type runJSON struct {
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
	Next       []machine.Next  `json:"next"`
	Summary    json.RawMessage `json:"summary"`
	Returns    json.RawMessage `json:"returns,omitempty"`
	Error      *failure        `json:"error,omitempty"`
}

func toJSON(r machine.Report, err error) runJSON {
	j := runJSON{Run: r.Run, Lifecycle: r.Lifecycle, State: r.Node.State, Phase: r.Phase, Seq: r.Seq, Parent: r.Parent, Owner: r.Owner,
		Instruct: cmp.Or(r.View.Instruct, r.View.Ask), Scope: r.View.Scope, Says: r.Says, Refusal: r.Refusal, Stopped: stopped(r),
		Warning: r.View.Warning, Outdated: r.Outdated, Next: r.Next(), Summary: r.View.Summary, Returns: r.View.Returns, Error: failureOf(err)}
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

// show prints where a command left a run, and passes its error on.
func (a *app) show(r machine.Report, err error) error {
	if r.Run == "" {
		return err
	}
	if a.json {
		a.printJSON(toJSON(r, err))
		return err
	}
	for _, text := range r.Says {
		a.say("%s", text)
	}
	a.say("%s", heading(r))
	if err == nil && !r.Changed {
		if why := stopped(r); why != "" {
			a.say("stopped: %s", why)
		} else if r.Refusal != "" {
			a.say("last refusal: %s", r.Refusal)
		}
	}
	// A command that changed nothing need not repeat the instruction.
	if err == nil || r.Changed {
		a.showView(r)
	}
	a.showNext(r)
	return err
}

func heading(r machine.Report) string {
	where := string(r.Phase) + " in"
	switch r.Phase {
	case machine.AtGate:
		where = "at the gate of"
	case machine.Final:
		where = "ended in"
	}
	return fmt.Sprintf("%s (%s): %s %s, seq %d", r.Run, r.Lifecycle, where, r.Node.State, r.Seq)
}

func (a *app) showView(r machine.Report) {
	if text := cmp.Or(r.View.Instruct, r.View.Ask); text != "" {
		a.say("%s", text)
	}
	if len(r.WaitingFor) > 0 {
		a.say("waiting for: %s", strings.Join(r.WaitingFor, ", "))
	}
	title, fields := "summary", r.View.Summary
	if r.View.Returns != nil {
		title, fields = "returns", r.View.Returns
	}
	if all, err := data.Parse(fields); err == nil && len(r.View.Show) > 0 {
		fields = slices.DeleteFunc(all, func(m data.Member) bool { return !slices.Contains(r.View.Show, m.Key) }).JSON()
	}
	if text, _ := document.Format(fields); text != "" {
		a.say("%s:\n%s", title, indent(text))
	}
	if r.Outdated {
		a.say("note: the spec has changed; this run keeps the old one unless a person runs `machine migrate %s`", r.Run)
	}
	if r.View.Warning != "" {
		a.warn("warning: %s", r.View.Warning)
	}
}

// hasEnded is false if that cannot be told.
func (a *app) hasEnded(run string) bool {
	rt, err := a.runtime()
	if err != nil {
		return false
	}
	r, _ := rt.Status(run)
	return r.Phase == machine.Final
}

func (a *app) showNext(r machine.Report) {
	next := r.Next()
	if r.Phase == machine.Final && r.Parent != "" && !a.hasEnded(r.Parent) {
		next = []machine.Next{{Command: "machine step " + r.Parent, Doc: "the run that started this one"}}
	}
	if len(next) > 0 {
		a.say("next:")
	}
	for _, n := range next {
		note := n.Doc
		if len(n.Optional) > 0 {
			note = strings.TrimSpace(note + " (optional: " + strings.Join(n.Optional, ", ") + ")")
		}
		if note != "" {
			note = "  # " + strings.Join(strings.Fields(note), " ")
		}
		a.say("  %s%s", n.Command, note)
	}
}
