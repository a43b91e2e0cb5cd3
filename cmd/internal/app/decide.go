package app

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// A decision takes two calls. The first gives what a person is to be shown; the second takes
// the decision, if a person stands behind it and the run is still where it was shown.

// A Decision can be taken, and waits for a person.
type Decision struct {
	Run     *view.Run
	Seq     int    // at which it holds
	Subject string // what is being decided
	// Migration is set if the decision is one.
	Migration *view.Migration

	input  machine.Input
	target *spec.Spec // of a migration
	report machine.Report
	ready  bool
}

// Prepare readies an approval or a rejection. With an error the Decision, if there is one, only shows the run.
func (a App) Prepare(run string, kind machine.InputKind, data json.RawMessage) (*Decision, error) {
	if kind != machine.Approve && kind != machine.Reject {
		return nil, Invalid("%s is no decision at a gate", kind)
	}
	return withRuntime(a, func(r *machine.Runtime) (*Decision, error) {
		report, err := r.Status(run)
		if report.Run == "" {
			return nil, err
		}
		d := &Decision{Seq: report.Seq, input: machine.Input{Kind: kind, Data: data}, report: report}
		// No one should be asked about a decision that cannot be taken.
		err = r.Try(report.Snapshot, d.input)
		d.Run, d.ready = show(r, report, err), err == nil
		d.Subject = view.Question(report.Snapshot, signedFields(r, report.Snapshot), data)
		return d, err
	})
}

// signedFields names the parts of a gate's bound result that a signature is tied to.
func signedFields(r *machine.Runtime, s machine.Snapshot) []string {
	if sp, err := r.Pinned(s.Spec); err == nil && s.Signed && s.Phase == machine.AtGate && s.Bound != nil {
		return sp.State(s.Node.State).Gate.Bind.Fields
	}
	return nil
}

// PrepareMigration readies the move of a run to a lifecycle; "" is the one where its spec was read.
// If the run has that spec already, there is no error and no Migration.
func (a App) PrepareMigration(run, lifecycle string) (*Decision, error) {
	return withRuntime(a, func(r *machine.Runtime) (*Decision, error) {
		report, err := r.Status(run)
		if report.Run == "" {
			return nil, err
		}
		d := &Decision{Seq: report.Seq, input: machine.Input{Kind: machine.Migrate}, report: report}
		if d.target, err = migrationTarget(r, report.Snapshot, lifecycle); err != nil {
			return nil, err
		} else if d.target.Hash() == report.Spec {
			report.Says = []string{"the run already has this spec"}
			d.Run = show(r, report, nil)
			return d, nil
		}
		m, err := r.TryMigrate(report.Snapshot, d.target)
		d.Run, d.ready = show(r, report, err), err == nil
		d.Migration = &view.Migration{Run: d.Run, Migration: m}
		d.Subject = d.Migration.Text()
		return d, err
	})
}

func migrationTarget(r *machine.Runtime, s machine.Snapshot, lifecycle string) (*spec.Spec, error) {
	if lifecycle != "" {
		return load(r, lifecycle)
	}
	src, err := r.Place.Current(s)
	if err != nil {
		return nil, &machine.Error{Code: machine.Invalid, Message: err.Error(), Hint: "if the spec has moved, name it with --to"}
	}
	return r.Load(src)
}

// Decide takes a prepared decision.
func (a App) Decide(ctx context.Context, d *Decision, by Authority) (*view.Run, error) {
	sign, err := a.authorize(ctx, d, by)
	return a.send(ctx, d, sign, err)
}

// DecideShown prepares and takes a decision on a run that the person has seen at by.Seq.
func (a App) DecideShown(ctx context.Context, run string, kind machine.InputKind, data json.RawMessage, by Authority) (*view.Run, error) {
	d, err := a.Prepare(run, kind, data)
	if d == nil {
		return nil, err
	} else if err != nil { // that it has moved explains the rest
		return d.Run, cmp.Or(a.checkShown(ctx, d.report, by), err)
	}
	if !d.report.Signed {
		by.Key = "" // it is for the runs that need one
	}
	return a.Decide(ctx, d, by)
}

// DecisionCommand gives the shell line for a decision that could be taken on a run as it was seen at by.Seq.
func (a App) DecisionCommand(ctx context.Context, run string, kind machine.InputKind, data json.RawMessage, by Authority) (string, error) {
	d, err := a.Prepare(run, kind, data)
	if d == nil {
		return "", err
	}
	return view.Command(d.report.Snapshot, kind, data), cmp.Or(a.checkShown(ctx, d.report, by), err)
}

// send is given what authorize gave.
func (a App) send(ctx context.Context, d *Decision, sign machine.Signer, err error) (*view.Run, error) {
	if !d.ready {
		return nil, err
	}
	c := machine.Command{Run: d.report.Run, Input: d.input, Seq: new(d.report.Seq), Sign: sign}
	return withRuntime(a, func(r *machine.Runtime) (*view.Run, error) {
		report := d.report
		if err == nil {
			err = a.needGitFor(ctx, r, report.Run)
		}
		if err == nil && d.target != nil {
			report, err = r.Migrate(ctx, c, d.target)
		} else if err == nil {
			report, err = r.Send(ctx, c)
			err = explainStale(ctx, r, report, err)
		}
		return show(r, report, err), err
	})
}
