package main

import "github.com/machine/machine/cmd/internal/app"

type initCmd struct {
	Harness []string `enum:"claude,codex,gemini,opencode" placeholder:"NAME" help:"Set up claude, codex, gemini or opencode instead."`
	Policy  bool     `help:"Write .machine/task.cue for this project instead, and try it once."`
	Skills  []string `placeholder:"LIFECYCLE" help:"With --harness, install only the skills of these, or all."`
	Require *bool    `negatable:"" help:"With --harness, deny an agent's edits, commits and pushes outside a run."`
	MCP     *bool    `name:"mcp" negatable:"" help:"With --harness, register machine mcp. Its checks run outside the agent's sandbox."`
	Remove  bool     `help:"With --harness, take it all out again."`
}

func (initCmd) Help() string {
	return `Writes a small commented lifecycle, .machine/example.cue, and a scenario for it. It overwrites nothing.

With --policy it finds out how the project's tests are run, from go.mod, package.json, pyproject.toml, Cargo.toml or a Makefile, and makes that the bar for every task. It then runs them in a clean checkout, and exits 3 if they cannot run there.

With --harness it writes such a policy if there is none, merges our hooks into the project's settings, keeping all else, and installs a skill for each lifecycle. It prints the line that starts the agent, and what that grants. Run it again after changing a spec: --skills, --require and --mcp stay as they were last given.

Example:

	machine init
	machine init --policy
	machine init --harness claude,codex --skills task --require`
}

func (cmd initCmd) Run(c *console) error {
	options := cmd.Skills != nil || cmd.Require != nil || cmd.MCP != nil
	defer c.beat()()
	switch {
	case cmd.Policy && (cmd.Remove || len(cmd.Harness) > 0):
		return app.Invalid("--policy goes alone; --harness writes a policy too, if there is none")
	case len(cmd.Harness) == 0 && (cmd.Remove || options):
		return app.Invalid("that flag needs --harness claude, codex, gemini or opencode")
	case cmd.Remove && options:
		return app.Invalid("--remove takes out everything; to take out less, give --no-require, --no-mcp or --skills without it")
	case cmd.Policy:
		return c.show(c.InitPolicy(c.ctx))
	case cmd.Remove:
		return c.show(c.TakeDown(c.ctx, cmd.Harness))
	case len(cmd.Harness) > 0:
		return c.show(c.SetUp(c.ctx, app.SetUp{Harnesses: cmd.Harness, Skills: cmd.Skills, Require: cmd.Require, MCP: cmd.MCP}))
	}
	return c.show(c.Init())
}
