package main

import "github.com/machine/machine/machine"

type startCmd struct {
	Lifecycle string `arg:"" help:"A name in .machine/, a built-in, or a path."`
	payload
	ID string `placeholder:"RUN" help:"The run's id. Default: the lifecycle's name and a number."`
}

func (startCmd) Help() string {
	return `The run keeps the spec as it is now; later edits affect new runs.

Example:

	machine start task --id T1 type=feature title='Skip blank rows' \
	    check='go test ./csv' surface='csv/**'`
}

func (c startCmd) Run(a *app) error {
	data, err := c.read(a)
	if err != nil {
		return err
	}
	sp, err := a.load(c.Lifecycle)
	if err != nil {
		return err
	}
	return a.show(a.opened.Start(a.ctx, machine.Launch{Spec: sp, Run: c.ID, Data: data}))
}
