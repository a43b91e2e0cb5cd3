package main

import "github.com/machine/machine/effects/travel"

type pullCmd struct {
	ID    string   `arg:"" name:"run" help:"The run's id."`
	Take  bool     `help:"Take it even from someone who holds it, or in place of a copy here that has gone another way."`
	Trust []string `sep:"none" placeholder:"REF" help:"A further commit whose spec the run may have, besides the remote's default branch."`
}

func (pullCmd) Help() string {
	return `Replays the run's journal under the spec of the remote's default branch, and refuses it if anything differs. Then it takes the run, makes its worktree, runs its setup there, and carries out any decision that was signed for it.

Example:

	machine pull T1`
}

func (cmd pullCmd) Run(c *console) error {
	defer c.beat()()
	return c.reply(c.Pull(c.ctx, cmd.ID, travel.Pulling{Take: cmd.Take, Trust: cmd.Trust}))
}
