package main

import (
	"io"

	"github.com/machine/machine/cmd/internal/harness"
)

// maxEventSize is far above any file that an agent writes in one call.
const maxEventSize = 16 << 20

type hookCmd struct {
	Harness string `arg:"" enum:"claude,codex,gemini" help:"One of claude, codex and gemini."`
}

func (hookCmd) Help() string {
	return `A coding agent's harness calls this, once machine init --harness has set it up. It reads one event on stdin and answers in that harness's form. It exits 2, which blocks, only for a tool call that it cannot read.

Example:

	machine hook claude <event.json`
}

func (c hookCmd) Run(a *app) error {
	h, err := harness.Named(c.Harness)
	if err != nil {
		return invalid("%v", err)
	}
	now, err := clock()
	if err != nil {
		a.warn("warning: %v", err) // exit 2 would block every stop
		return nil
	}
	input, _ := io.ReadAll(io.LimitReader(a.stdin, maxEventSize)) // what is cut short does not parse
	answer, err := h.Hook(a.ctx, input, harness.Host{Open: a.open, Now: now()})
	if err != nil {
		return invalid("%v; the tool call is blocked, so try it again", err)
	}
	for _, text := range answer.Warnings {
		a.warn("warning: %s", text)
	}
	_, err = a.stdout.Write(answer.Reply)
	return err
}
