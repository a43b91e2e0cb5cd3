package main

import (
	"github.com/machine/machine/cmd/internal/mcp"
	"github.com/machine/machine/cmd/internal/watchdog"
)

type mcpCmd struct{}

func (mcpCmd) Help() string {
	return `Speaks the Model Context Protocol on stdin and stdout, with the tools status, start, step and log. None can pass a gate. A client starts its servers outside its sandbox, so the checks run there too.

Example:

	machine init --harness claude --mcp`
}

func (mcpCmd) Run(c *console) error {
	// A server lasts, and must outlive a request that runs away.
	defer watchdog.Isolate()()
	c.printed = true // stdout is the protocol's
	return mcp.Serve(c.ctx, c.App, version().Version)
}
