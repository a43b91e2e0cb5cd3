package main

type statusCmd struct {
	ID  string `arg:"" optional:"" name:"run" help:"The run's id. Without one, list the unfinished runs, with those that wait for a person first."`
	All bool   `help:"List finished runs too."`
}

func (statusCmd) Help() string {
	return `Changes nothing, and answers even while the run is being stepped.

Example:

	machine status T1 --json`
}

func (cmd statusCmd) Run(c *console) error {
	if cmd.ID == "" {
		return c.show(c.Runs(cmd.All))
	}
	return c.show(c.Status(cmd.ID))
}
