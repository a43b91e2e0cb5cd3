package main

import "github.com/machine/machine/cmd/internal/app"

type statusCmd struct {
	ID     string `arg:"" optional:"" name:"run" help:"The run's id. Without one, list the unfinished runs, with those that wait for a person first."`
	All    bool   `help:"List finished runs too."`
	Shape  string `placeholder:"EVENT" help:"Show the data that an event takes, or approve or reject; with --json, as JSON Schema."`
	Remote bool   `help:"Show the runs that have been pushed, and who holds each; or one of them."`
}

func (statusCmd) Help() string {
	return `Changes nothing, and answers even while the run is being stepped.

Example:

	machine status T1 --json
	machine status --remote`
}

func (cmd statusCmd) Run(c *console) error {
	if cmd.Remote && cmd.Shape != "" {
		return app.Invalid("--shape is about a run of this clone, so it cannot go with --remote")
	} else if cmd.Remote && cmd.ID == "" {
		return c.show(c.RemoteRuns(c.ctx, cmd.All))
	} else if cmd.Remote {
		return c.show(c.RemoteStatus(c.ctx, cmd.ID))
	} else if cmd.Shape != "" && cmd.ID == "" {
		return app.Invalid("--shape needs a run: machine status RUN --shape EVENT")
	} else if cmd.Shape != "" {
		return c.show(c.Shape(cmd.ID, cmd.Shape))
	} else if cmd.ID == "" {
		return c.show(c.Runs(cmd.All))
	}
	return c.show(c.Status(cmd.ID))
}
