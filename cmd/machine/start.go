package main

import "github.com/machine/machine/cmd/internal/argv"

type startCmd struct {
	Lifecycle string `arg:"" help:"A name in .machine/, a built-in, or a path."`
	argv.Payload
	ID string `placeholder:"RUN" help:"The run's id. Default: the lifecycle's name and a number."`
}

func (startCmd) Help() string {
	return `The run keeps the spec as it is now; later edits affect new runs.

Example:

	machine start task --id T1 type=feature title='Skip blank rows' \
	    check='go test ./csv' surface='csv/**'`
}

func (cmd startCmd) Run(c *console) error {
	data, err := cmd.Read(c.stdin)
	if err != nil {
		return err
	}
	defer c.beat()()
	return c.reply(c.Start(c.ctx, cmd.Lifecycle, cmd.ID, data))
}
