package main

import (
	"cmp"

	"go.temporal.io/sdk/temporal"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

type cancelCmd struct {
	ID string `arg:"" name:"run" help:"The run's id."`
}

func (cancelCmd) Help() string {
	return `Ends the run's agent, and sends the event that its lifecycle has for this: abort, for a task. The work so far stays in the run's ref, for machine pull.

Example:

	machine-fleet cancel T1`
}

func (cmd cancelCmd) Run(c *console) error {
	return c.show(withFleet(c, func(t *travel.Remote, f fleet) (*standing, error) {
		p, err := t.Fetch(c.ctx, cmd.ID)
		if err == nil {
			err = f.owns(p)
		}
		if err != nil && machine.CodeOf(err) == machine.Fault {
			return nil, err
		}
		// A run that was ended by hand may have left its workflow waiting, so that is cancelled in any case.
		if err := cmp.Or(err, explain(cmd.ID, f.CancelWorkflow(c.ctx, f.workflowID(cmd.ID), ""))); err != nil {
			return nil, err
		}
		warn("waiting for a host to end it")
		if err := f.GetWorkflow(c.ctx, f.workflowID(cmd.ID), "").Get(c.ctx, nil); err != nil && !temporal.IsCanceledError(err) {
			return nil, err
		}
		if p, err = t.Fetch(c.ctx, cmd.ID); err != nil {
			return nil, err
		} else if p.Phase != machine.Final && p.Fleet.Stop != cancelled {
			warn("the fleet has let go of run " + cmd.ID + ", but no host could end it")
			_, err = t.Verify(c.ctx, p, nil)
			err = cmp.Or[error](err, failure(machine.Refused, "`machine pull "+cmd.ID+"` takes it, to end it by hand", "run %s is %s", cmd.ID, view.NewParcel(p).Whose()))
		}
		return &standing{view.NewParcel(p), view.FailureOf(err)}, err
	}))
}
