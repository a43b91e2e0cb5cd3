package main

type skillCmd struct {
	Lifecycle string `arg:"" help:"A name or a path."`
}

func (skillCmd) Help() string {
	return `The skill belongs in a folder named as in its front matter. machine init --harness installs one for every lifecycle.

Example:

	machine skill task`
}

func (cmd skillCmd) Run(c *console) error {
	return c.show(c.Skill(cmd.Lifecycle))
}
