package app

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/review"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/diagram"
)

// Review gives what a person needs to judge a run.
func (a App) Review(run string) (*view.Review, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.Review, error) {
		report, err := r.Status(run)
		if report.Run == "" {
			return nil, err
		}
		shown := show(r, report, nil)
		v := view.NewReview(*shown)
		entries, err := entriesOf(r, report)
		if err != nil {
			return nil, err
		}
		v.Steps, v.Checks = view.Steps(entries), review.Checks(entries)
		if report.Phase == machine.AtGate || report.Phase == machine.Final {
			v.Turned = review.Turned(r.RunDir(run), v.Checks, lastBinding(entries).Tree)
		}
		change, unknown := changeOf(r, report, entries)
		v.HasChange, v.Reviewed = unknown != nil || hasCheckout(change), change.Reviewed.Tree != "" // Compare reports the fault
		if shown.NeedsPerson() {
			v.Gate, err = gateOf(r, report.Snapshot, v)
		}
		return v, err
	})
}

// gateOf adds to v's notices if the spec's own words for the page fail, since ask will do.
func gateOf(r *machine.Runtime, s machine.Snapshot, v *view.Review) (*view.Gate, error) {
	_, ask, _ := strings.Cut(view.Question(s, signedFields(r, s), nil), "\n\n")
	gate := &view.Gate{Ask: ask, Question: ask, Signed: s.Signed, Approve: noData, Reject: noData}
	if s.NeedsConsent() {
		gate.Approving, gate.Rejecting = "The effect runs again.", "The effect is taken as failed."
		return gate, nil
	}
	sp, err := r.Pinned(s.Spec)
	if err != nil {
		return nil, err
	}
	said, err := sp.Review(s.Node, s.Facts())
	if err != nil {
		v.Notices = append(v.Notices, err.Error())
	}
	gate.Question = cmp.Or(said.Question, s.View.Ask)
	gate.Approving = cmp.Or(said.Approving, view.Leads(&sp.Graph, s.Node, machine.Approve))
	gate.Rejecting = view.Leads(&sp.Graph, s.Node, machine.Reject)
	var unread [2]error
	gate.Approve, unread[0] = schemaOf(r, s, string(machine.Approve))
	gate.Reject, unread[1] = schemaOf(r, s, string(machine.Reject))
	return gate, errors.Join(unread[:]...)
}

// Output gives what the check whose result is at seq printed.
func (a App) Output(run string, seq int) (string, error) {
	return withRuntime(a, func(r *machine.Runtime) (string, error) {
		entries, err := r.Entries(run)
		checks := review.Checks(entries)
		if i := slices.IndexFunc(checks, func(c review.Check) bool { return c.Seq == seq }); i >= 0 {
			return checks[i].Output(r.RunDir(run)), nil
		}
		return "", cmp.Or(err, Invalid("run %s has no check at seq %d", run, seq))
	})
}

// Running gives the command that a run is in the middle of, or nil.
func (a App) Running(run string) (*review.Live, error) {
	return withRuntime(a, func(r *machine.Runtime) (*review.Live, error) {
		report, err := r.Status(run)
		if report.Phase != machine.Running || report.Work == nil || report.Work.Intent == nil {
			return nil, err
		}
		return review.Running(r.RunDir(run), *report.Work.Intent), nil
	})
}

// Diagram gives a run's lifecycle, with the path that it has taken.
func (a App) Diagram(run string) (*diagram.Diagram, error) {
	return withRuntime(a, func(r *machine.Runtime) (*diagram.Diagram, error) {
		sp, path, err := Drawing{Run: run}.path(r)
		if err != nil {
			return nil, err
		}
		return diagram.New(&sp.Graph, diagram.Options{Path: path}), nil
	})
}
