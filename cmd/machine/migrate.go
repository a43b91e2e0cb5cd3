package main

type migrateCmd struct {
	ID     string `arg:"" name:"run" help:"The run's id."`
	To     string `placeholder:"LIFECYCLE" help:"A name or a path. Default: where the run's spec was read."`
	DryRun bool   `help:"Show what differs and whether the run fits, and change nothing."`
	authority
}

func (migrateCmd) Help() string {
	return `Shows what differs, and needs a person as approve does. It refuses if the run's state is gone, its input or vars do not fit, or its history breaks a rule.

Example:

	machine migrate T1 --dry-run
	machine migrate T1`
}

func (cmd migrateCmd) Run(c *console) error {
	d, err := c.PrepareMigration(cmd.ID, cmd.To)
	switch {
	case d != nil && d.Migration == nil:
		return c.show(d.Run, err)
	case d != nil && cmd.DryRun:
		return c.show(d.Migration, err)
	}
	return cmd.take(c, d, err)
}
