package main

import "github.com/machine/machine/cmd/internal/app"

type initCmd struct {
	Harness []string `enum:"claude,codex,gemini" placeholder:"NAME" help:"Install the hooks and skills for claude, codex or gemini instead."`
	Policy  bool     `help:"Write .machine/task.cue for this project instead, and try it once."`
	Remove  bool     `help:"With --harness, take them out again."`
}

func (initCmd) Help() string {
	return `Writes a small commented lifecycle, .machine/example.cue, and a scenario for it. It overwrites nothing.

With --policy it finds out how the project's tests are run, from go.mod, package.json, pyproject.toml, Cargo.toml or a Makefile, and makes that the bar for every task. It then runs them in a clean checkout, and exits 3 if they cannot run there.

With --harness it merges our hooks into the project's settings, keeping all else, and installs a skill for each lifecycle. Run it again after changing a spec.

Example:

	machine init
	machine init --policy
	machine init --harness claude,codex`
}

func (cmd initCmd) Run(c *console) error {
	switch {
	case cmd.Policy && (cmd.Remove || len(cmd.Harness) > 0):
		return app.Invalid("--policy goes alone; run init once for it, and once for --harness")
	case cmd.Policy:
		return c.show(c.InitPolicy(c.ctx))
	case len(cmd.Harness) > 0:
		return c.show(c.SetUp(cmd.Harness, cmd.Remove))
	case cmd.Remove:
		return app.Invalid("--remove needs --harness claude, codex or gemini")
	}
	return c.show(c.Init())
}
