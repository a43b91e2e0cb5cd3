package main

import (
	"time"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/testscript"
)

type testCmd struct {
	Paths   []string      `arg:"" optional:"" name:"path" sep:"none" help:"Scenarios, or folders of them. Default: .machine/tests/."`
	Update  bool          `help:"Rewrite the golden files that cmp finds different."`
	Cover   bool          `help:"List the branches that no scenario takes."`
	Verbose bool          `short:"v" help:"Show every line of every scenario."`
	Keep    bool          `help:"Keep the scratch folders, and name them."`
	Timeout time.Duration `default:"5m" help:"The limit for one scenario."`
}

func (testCmd) Help() string {
	return `Each scenario runs in a scratch git repository with a copy of your .machine/. Exits 1 if one fails.

Example:

	machine test --cover`
}

func (cmd testCmd) Run(c *console) error {
	return c.show(c.Test(c.ctx, app.Testing{
		Paths: cmd.Paths, Cover: cmd.Cover,
		Runner: testscript.Runner{Update: cmd.Update, Verbose: cmd.Verbose, Keep: cmd.Keep, Timeout: cmd.Timeout},
		Each:   func(r testscript.Result) { c.say(view.Scenario(r, cmd.Verbose || cmd.Keep)) },
	}))
}
