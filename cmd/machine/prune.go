package main

import (
	"time"

	"github.com/machine/machine/cmd/internal/app"
)

type pruneCmd struct {
	IDs    []string `arg:"" optional:"" name:"run" sep:"none" help:"Runs that are finished, damaged or handed over, of any age. Default: all that are old enough."`
	Days   uint16   `default:"30" placeholder:"N" help:"How long ago a run must have ended; 0 takes all. Default: 30."`
	Saved  bool     `help:"Also take runs that hold discarded changes or a worktree's ignored files, and delete those."`
	DryRun bool     `short:"n" help:"Only list what would go."`
	Remote bool     `help:"Instead, remove the refs of runs that have ended on the remote."`
}

func (pruneCmd) Help() string {
	return `Removes the journal, the output and the evidence refs of each run, so export first what you may want to audit. A run that was pushed or pulled, and has ended here, loses its ref on the remote. Branches and worktrees stay. Clean checkouts and test results of that age go too. Other runs can no longer see a pruned run.

Example:

	machine prune --days 7 --dry-run`
}

func (cmd pruneCmd) Run(c *console) error {
	prune := c.Prune
	if cmd.Remote {
		prune = c.PruneRemote
	}
	return c.show(prune(c.ctx, app.Pruning{Runs: cmd.IDs, Age: time.Duration(cmd.Days) * 24 * time.Hour, Saved: cmd.Saved, DryRun: cmd.DryRun}))
}
