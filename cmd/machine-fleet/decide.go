package main

import (
	"cmp"
	"errors"
	"log/slog"
	"os"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

// signing is what approve and reject have in common.
type signing struct {
	ID string `arg:"" name:"run" help:"The run's id."`
	argv.Payload
	Key string `required:"" placeholder:"FILE" help:"An approver's SSH private key, or the .pub of one in ssh-agent."`
	Seq *int   `placeholder:"N" help:"Decide only if the run is still at this seq."`
}

type approveCmd struct{ signing }

func (approveCmd) Help() string {
	return `Replays the run in this clone, prints what is being decided and signs it. Then it waits until a host has carried that out. It needs no right to push.

Example:

	machine-fleet status T1
	machine diff T1 --remote
	machine-fleet approve T1 --seq 24 --key ~/.ssh/id_ed25519_sk`
}

func (cmd approveCmd) Run(c *console) error { return cmd.decide(c, machine.Approve) }

type rejectCmd struct{ signing }

func (rejectCmd) Help() string {
	return `Example:

	machine-fleet reject T1 --key ~/.ssh/id_ed25519_sk reason='Keep the header row'`
}

func (cmd rejectCmd) Run(c *console) error { return cmd.decide(c, machine.Reject) }

func (s signing) decide(c *console, kind machine.InputKind) error {
	data, err := s.Read(os.Stdin)
	if err != nil {
		return err
	}
	by := app.Authority{Key: s.Key, Seq: s.Seq, Prompts: os.Stderr}
	return c.show(app.SignRemote(c.ctx, c.App, s.ID, machine.Input{Kind: kind, Data: data}, by, func(t *travel.Remote, signed app.Signed) (*standing, error) {
		f, err := dial(c.ctx, fleetName(c.fleet, t.URL), slog.LevelError)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		if err := f.owns(signed.On); err != nil {
			return nil, err
		}
		verdict := f.deliver(c, signed)
		p, err := t.Fetch(c.ctx, s.ID)
		if err != nil {
			return nil, cmp.Or(verdict, err)
		}
		return &standing{view.NewParcel(p), view.FailureOf(verdict)}, verdict
	}))
}

// deliver gives a decision to the run's workflow, and waits for what comes of it.
func (f fleet) deliver(c *console, signed app.Signed) error {
	run := signed.On.Run
	warn("waiting for a host to carry it out")
	update, err := f.UpdateWorkflow(c.ctx, client.UpdateWorkflowOptions{WorkflowID: f.workflowID(run), UpdateName: decideUpdate,
		WaitForStage: client.WorkflowUpdateStageAccepted, Args: []any{decision{signed.On.Head, signed.Input}}})
	var out outcome
	if err == nil {
		err = update.Get(c.ctx, &out)
	}
	if turnedDown, is := errors.AsType[*temporal.ApplicationError](err); is {
		return failure(machine.Refused, "", "run %s has not taken the decision: %s", run, turnedDown.Message())
	}
	switch {
	case isAbsent(err):
		return explain(run, err)
	case err != nil:
		return failure(machine.Fault, "`machine-fleet status` shows whether it was carried out", "no answer came about run %s: %v", run, err)
	case out.Verdict != nil:
		return out.Verdict
	case out.Stop == failed:
		return failure(machine.Fault, "put that right, then `machine-fleet resume "+run+"`", "no host could carry it out: %s", out.Problem)
	case out.Stop == refused || out.Stop == tied || out.Stop == gone:
		return failure(machine.Refused, "`machine-fleet status` says more", "no host could carry it out: %s", cmp.Or(out.Problem, out.Stop))
	}
	return nil
}
