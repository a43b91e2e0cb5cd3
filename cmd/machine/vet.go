package main

type vetCmd struct {
	Lifecycles []string `arg:"" optional:"" name:"lifecycle" sep:"none" help:"Names or paths. Default: all in .machine/, else the built-ins."`
}

func (vetCmd) Help() string {
	return `Lists each rule that it proved, and reports every fault with its position. Beyond what loading checks, it finds states that cannot reach an end, automatic loops with no exit, branches that are never taken, and returns that do not fit their format.

Example:

	machine vet .machine/release.cue`
}

func (cmd vetCmd) Run(c *console) error {
	return c.show(c.Vet(cmd.Lifecycles))
}
