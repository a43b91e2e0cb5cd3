package main

import "github.com/machine/machine/cmd/internal/app"

type initCmd struct {
	Harness []string `enum:"claude,codex,gemini" placeholder:"NAME" help:"Install the hooks and skills for claude, codex or gemini instead."`
	Remove  bool     `help:"With --harness, take them out again."`
}

func (initCmd) Help() string {
	return `Writes a small commented lifecycle, .machine/example.cue, and a scenario for it. It overwrites nothing.

With --harness it merges our hooks into the project's settings, keeping all else, and installs a skill for each lifecycle. Run it again after changing a spec.

Example:

	machine init
	machine init --harness claude,codex`
}

func (cmd initCmd) Run(c *console) error {
	switch {
	case len(cmd.Harness) > 0:
		return c.show(c.SetUp(cmd.Harness, cmd.Remove))
	case cmd.Remove:
		return app.Invalid("--remove needs --harness claude, codex or gemini")
	}
	return c.show(c.Init())
}
