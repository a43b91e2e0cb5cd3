package main

import (
	"io"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/wholefile"
)

type logCmd struct {
	ID      string `arg:"" optional:"" name:"run" help:"The run's id. In its worktree, it can be left out."`
	Effects bool   `help:"Show every entry of the journal, with its moves and effects."`
	Export  string `placeholder:"FILE" help:"Write a record for audit, with the specs and the trees that checks ran on; - is stdout."`
}

func (logCmd) Help() string {
	return `Gives each command, what was said of it, and where it led. Long values are cut short. With --json each entry is whole, with the output of its commands.

Example:

	machine log T1
	machine log T1 --export T1.record`
}

func (cmd logCmd) Run(c *console) (err error) {
	if cmd.ID, _, err = c.Address(given(nil, cmd.ID), false); err != nil {
		return err
	}
	var written *view.Export
	export := func(w io.Writer) (err error) {
		written, err = c.Export(c.ctx, cmd.ID, w)
		return err
	}
	switch cmd.Export {
	case "":
		log, err := c.Log(cmd.ID)
		if log == nil || cmd.Effects {
			return c.show(log, err)
		}
		return c.show(view.Story{Log: log}, err)
	case "-":
		return wholefile.Pass(resultWriter{c}, export)
	}
	if err := wholefile.Write(cmd.Export, export); err != nil {
		return err
	}
	written.File = cmd.Export
	return c.show(written, nil)
}
