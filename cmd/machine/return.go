package main

import (
	"io"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/cmd/internal/view"
)

type returnCmd struct {
	ID     string `arg:"" optional:"" name:"run" help:"The run's id."`
	Check  string `placeholder:"FILE" and:"check" help:"Check a block that someone else wrote; - is stdin."`
	Format string `placeholder:"LIFECYCLE" and:"check" help:"The lifecycle whose format the block must have."`
}

func (returnCmd) Help() string {
	return `A block that does not fit its format exits 2, naming each missing or forbidden field.

Example:

	machine return T1
	machine return --check reply.txt --format rune-execute`
}

func (cmd returnCmd) Run(c *console) error {
	if (cmd.ID == "") == (cmd.Check == "") {
		return app.Invalid("give either a run, or --check FILE --format LIFECYCLE")
	} else if cmd.ID != "" {
		result, err := c.Return(cmd.ID)
		if r, ok := result.(view.Return); ok && !c.json { // byte for byte, as programs read it
			_, err = io.WriteString(c.stdout, r.Block)
			return err
		}
		return c.show(result, err)
	}
	reply, err := argv.ReadInput(cmd.Check, c.stdin)
	if err != nil {
		return err
	}
	return c.show(c.CheckReturn(cmd.Format, reply))
}
