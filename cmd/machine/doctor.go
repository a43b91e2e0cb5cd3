package main

type doctorCmd struct{}

func (doctorCmd) Help() string {
	return `Checks git, the store and its file system, and the folder for worktrees. Runs the policy's setup and oracle in a clean checkout, which also fills the caches that a sandbox cannot. For each agent that the project has, checks its hooks, skills, trust and sandbox. Each finding names its cure. Exits 3 if there is a fault.

Example:

	machine doctor`
}

func (doctorCmd) Run(c *console) error {
	defer c.beat()()
	return c.show(c.Doctor(c.ctx))
}
