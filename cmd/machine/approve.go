package main

import (
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/watchdog"
	"github.com/machine/machine/machine"
)

// A decision is what approve and reject have in common.
type decision struct {
	ID string `arg:"" optional:"" name:"run" help:"The run's id. In its worktree, it can be left out."`
	argv.Payload
	authority
	Remote bool `help:"Sign for a run that has been pushed, without taking it. Its next holder carries the decision out."`
}

type approveCmd struct{ decision }

func (approveCmd) Help() string {
	return `Shows what is being decided and reads yes from the terminal. It refuses with no terminal, and inside an agent's conversation or a worker. Where the spec has approvers, --key signs in place of the question. Given several runs, it asks about each and then takes them in that order.

Example:

	machine approve T1
	machine approve T1 T2 T3
	machine approve T1 --key ~/.ssh/id_ed25519_sk`
}

func (cmd approveCmd) Run(c *console) error {
	runs := []string{cmd.ID}
	for len(cmd.Pairs) > 0 && !strings.Contains(cmd.ID+cmd.Pairs[0], "=") {
		if slices.Contains(runs, cmd.Pairs[0]) {
			return app.Invalid("run %s is named twice", cmd.Pairs[0])
		}
		runs, cmd.Pairs = append(runs, cmd.Pairs[0]), cmd.Pairs[1:]
	}
	if len(runs) == 1 {
		return cmd.decide(c, machine.Approve)
	} else if cmd.Seq != nil || cmd.Remote {
		return app.Invalid("--seq and --remote are about one run")
	}
	return cmd.approveAll(c, runs)
}

// approveAll asks nothing unless every run can be approved.
func (cmd approveCmd) approveAll(c *console, runs []string) error {
	// The limit on memory is for one run's evaluation, not for all that wait here.
	defer watchdog.Isolate()()
	data, err := cmd.Read(c.stdin)
	decisions := make([]*app.Decision, len(runs))
	for i := 0; i < len(runs) && err == nil; i++ {
		decisions[i], err = c.Prepare(runs[i], machine.Approve, data)
	}
	if err != nil {
		return err
	}
	return c.show(c.DecideAll(c.ctx, decisions, cmd.of(c), func(run *view.Run, err error) {
		if err != nil {
			c.report(view.FailureOf(err))
		}
		if run != nil {
			c.say(view.Reply{Run: run}.Text())
		}
	}))
}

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
	data, err := d.Read(c.stdin)
	if err != nil {
		return err
	}
	if d.Remote {
		return c.show(c.DecideRemote(c.ctx, d.ID, kind, data, d.of(c)))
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
	return c.reply(c.Decide(c.ctx, d, a.of(c)))
}

func (a authority) of(c *console) app.Authority {
	return app.Authority{Presence: app.Terminal, Key: a.Key, Prompts: c.stderr, Seq: a.Seq}
}
