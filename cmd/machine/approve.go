package main

import (
	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/machine"
)

// A decision is what approve and reject have in common.
type decision struct {
	ID string `arg:"" optional:"" name:"run" help:"The run's id. In its worktree, it can be left out."`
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

func (cmd approveCmd) Run(c *console) error { return cmd.decide(c, machine.Approve) }

type rejectCmd struct{ decision }

func (rejectCmd) Help() string {
	return `Needs a person, as approve does. The lifecycle says where the run goes, and whether it takes a reason.

Example:

	machine reject T1 reason='Keep the header row'`
}

func (cmd rejectCmd) Run(c *console) error { return cmd.decide(c, machine.Reject) }

func (d decision) decide(c *console, kind machine.InputKind) (err error) {
	if d.ID, d.Pairs, err = c.Address(given(d.Pairs, d.ID), false); err != nil {
		return err
	}
	data, err := d.read(c)
	if err != nil {
		return err
	}
	prepared, err := c.Prepare(d.ID, kind, data)
	return d.take(c, prepared, err)
}

// An authority is how a command shows that a person stands behind it.
type authority struct {
	Key string `placeholder:"FILE" help:"Sign as an approver: an SSH private key, or the .pub of one in ssh-agent."`
	Seq *int   `placeholder:"N" help:"Decide only if the run is still at this seq."`
}

// take is given what preparing a decision gave.
func (a authority) take(c *console, d *app.Decision, err error) error {
	if d == nil {
		return err
	} else if err != nil {
		return c.reply(d.Run, err)
	}
	return c.reply(c.Decide(c.ctx, d, app.Authority{Presence: app.Terminal, Key: a.Key, Prompts: c.stderr, Seq: a.Seq}))
}
