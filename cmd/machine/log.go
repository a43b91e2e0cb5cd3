package main

import (
	"io"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/wholefile"
)

type logCmd struct {
	ID     string `arg:"" name:"run" help:"The run's id."`
	Export string `placeholder:"FILE" help:"Write a record for audit, with the specs and the trees that checks ran on; - is stdout."`
}

func (logCmd) Help() string {
	return `The text form cuts long values short. With --json each entry is whole, with the output of its commands.

Example:

	machine log T1
	machine log T1 --export T1.record`
}

func (cmd logCmd) Run(c *console) error {
	switch cmd.Export {
	case "":
		return c.show(c.Log(cmd.ID))
	case "-":
		_, err := c.Export(c.ctx, cmd.ID, resultWriter{c})
		return err
	}
	var written *view.Export
	if err := wholefile.Write(cmd.Export, func(w io.Writer) (err error) {
		written, err = c.Export(c.ctx, cmd.ID, w)
		return err
	}); err != nil {
		return err
	}
	written.File = cmd.Export
	return c.show(written, nil)
}
