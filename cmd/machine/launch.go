package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/launch"
)

type launchCmd struct {
	Harness string   `arg:"" enum:"claude,codex,gemini,opencode" help:"One of claude, codex, gemini and opencode."`
	Args    []string `arg:"" optional:"" sep:"none" help:"The agent's own arguments."`
	DryRun  bool     `help:"Print the grants and the whole line, and start nothing."`
	launch.Flags
}

func (launchCmd) Help() string {
	return `Starts the agent here, allowed to work in the worktrees, write to the build caches, and run machine and the policy's tests. It turns off no sandbox and no check of trust. Flags of launch go in front of the agent's name.

Example:

	machine launch claude
	machine launch codex exec 'Fix the blank rows, as a task'
	machine launch --dry-run gemini`
}

func (cmd launchCmd) Run(c *console) error {
	if slices.Equal(cmd.Args, []string{"--dry-run"}) { // an easy slip, which would start the agent
		cmd.Args, cmd.DryRun = nil, true
	}
	l, err := c.Launch(c.ctx, app.Launching{Harness: cmd.Harness, Args: cmd.Args, Flags: cmd.Flags, DryRun: cmd.DryRun})
	if err != nil || cmd.DryRun {
		return c.show(l, err)
	}
	if l.Dir != "" {
		c.warn(cmd.Harness + " starts in " + l.Dir + ", since it would find no hooks from here")
		if err := os.Chdir(l.Dir); err != nil {
			return err
		}
	}
	program, err := exec.LookPath(l.Argv[0])
	if err != nil {
		return app.Invalid("%s is not on PATH", l.Argv[0])
	}
	for _, grant := range l.Grants {
		c.warn(cmd.Harness + " may " + grant)
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(l.Env, func(own string) bool { return strings.HasPrefix(own, name+"=") })
	})
	return syscall.Exec(program, l.Argv, append(env, l.Env...))
}
