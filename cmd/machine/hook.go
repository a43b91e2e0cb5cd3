package main

import (
	"io"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/hook"
)

type hookCmd struct {
	Harness string `arg:"" enum:"claude,codex,gemini,opencode" help:"One of claude, codex, gemini and opencode."`
}

func (hookCmd) Help() string {
	return `A coding agent's harness calls this, once machine init --harness has set it up. It reads one event on stdin and answers in that harness's form. It exits 2, which blocks, only for a tool call that it cannot read while a run is under way or required.

Example:

	machine hook claude <event.json`
}

func (cmd hookCmd) Run(c *console) error {
	h, err := harness.Named(cmd.Harness)
	if err != nil {
		return app.Invalid("%v", err)
	}
	input, _ := io.ReadAll(io.LimitReader(c.stdin, hook.MaxEvent+1)) // what is cut short does not parse
	answer, err := hook.Handle(c.ctx, c.App, h, input)
	if err != nil {
		return app.Invalid("%v; the tool call is blocked, so try it again", err)
	}
	for _, text := range answer.Warnings {
		c.warn("warning: " + text)
	}
	_, err = c.stdout.Write(answer.Reply)
	return err
}
