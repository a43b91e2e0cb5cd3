package main

import (
	"os"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/ui"
	"github.com/machine/machine/cmd/internal/watchdog"
)

type uiCmd struct {
	Port     *uint16 `placeholder:"N" help:"The port on 127.0.0.1; 0 takes any that is free. Default: one that the repository keeps."`
	Key      string  `xor:"deciding" placeholder:"FILE" help:"Sign the decisions that need it: an SSH private key, or the .pub of one in ssh-agent."`
	ReadOnly bool    `xor:"deciding" help:"Print a link that can decide nothing. It needs no terminal."`
}

func (uiCmd) Help() string {
	return `Serves a page with the inbox, and each run's diff, evidence and timeline, until Ctrl-C. It writes a link that works once to the terminal. As approve does, it refuses with no terminal, and inside an agent's conversation or a worker.

Example:

	machine ui`
}

func (cmd uiCmd) Run(c *console) error {
	if _, err := os.Stat(cmd.Key); cmd.Key != "" && err != nil {
		return app.Invalid("--key: %v", err)
	}
	// A server lasts, and must outlive a request that runs away.
	defer watchdog.Isolate()()
	c.Progress = nil // the page shows it
	return ui.Serve(c.ctx, c.App, ui.Options{
		Port: cmd.Port, Key: cmd.Key, ReadOnly: cmd.ReadOnly, JSON: c.json, Stdout: resultWriter{c}, Prompts: c.stderr,
	})
}
