package main

type ejectCmd struct {
	Builtin string `arg:"" name:"lifecycle" help:"The name of a built-in."`
}

func (ejectCmd) Help() string {
	return `The copy in .machine/NAME/ replaces the built-in for new runs, and gets no later upgrades. It is a CUE module, which the cue command and editors can check. To change only settings, or to add a gate or a rule, write .machine/NAME.cue instead.

Example:

	machine eject task`
}

func (cmd ejectCmd) Run(c *console) error {
	return c.show(c.Eject(cmd.Builtin))
}
