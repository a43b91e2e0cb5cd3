package main

import (
	"fmt"

	"github.com/machine/machine/machine"
)

// A decision is what approve and reject have in common.
type decision struct {
	ID string `arg:"" name:"run" help:"The run's id."`
	payload
	authority
}

type approveCmd struct{ decision }

func (approveCmd) Help() string {
	return `Shows what is being decided and reads yes from the terminal. It refuses with no terminal, and inside an agent's conversation or a worker. Where the spec has approvers, --key signs in place of the question.

Example:

	machine approve T1
	machine approve T1 --key ~/.ssh/id_ed25519_sk`
}

func (c approveCmd) Run(a *app) error { return c.decide(a, machine.Approve) }

type rejectCmd struct{ decision }

func (rejectCmd) Help() string {
	return `Needs a person, as approve does. The lifecycle says where the run goes, and whether it takes a reason.

Example:

	machine reject T1 reason='Keep the header row'`
}

func (c rejectCmd) Run(a *app) error { return c.decide(a, machine.Reject) }

func (d decision) decide(a *app, kind machine.InputKind) error {
	data, err := d.read(a)
	if err != nil {
		return err
	}
	r, err := a.runtime()
	if err != nil {
		return err
	}
	report, err := r.Status(d.ID)
	if report.Run == "" {
		return err
	}
	c := machine.Command{Run: d.ID, Input: machine.Input{Kind: kind, Data: data}, Seq: &report.Seq}
	// No one should be asked about a decision that cannot be taken.
	if err := r.Try(report.Snapshot, c.Input); err != nil {
		return a.show(report, err)
	}
	subject := report.View.Ask
	if report.NeedsConsent() {
		intent := report.Work.Intent
		subject = fmt.Sprintf("Effect %s may already have run. Approving runs it again; rejecting takes it as failed.\n%s %s", intent.Name, intent.Effect, intent.With)
	}
	if report.Signed && report.Phase == machine.AtGate {
		subject += describeBound(r, report.Snapshot)
	}
	if data != nil {
		subject += fmt.Sprintf("\n\nYou give: %s", data)
	}
	if err := d.authorize(a, &c, report, heading(report)+"\n\n"+subject, false); err != nil {
		return a.show(report, err)
	}
	return a.show(r.Send(a.ctx, c))
}
