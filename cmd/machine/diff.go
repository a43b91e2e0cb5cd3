package main

import (
	"strings"

	"github.com/machine/machine/cmd/internal/view"
)

type diffCmd struct {
	ID          string `arg:"" optional:"" name:"run" help:"The run's id. In its worktree, it can be left out."`
	Stat        bool   `help:"Show only the files, and how much each has changed."`
	SinceReview bool   `help:"Show only what has changed since the last rejection."`
	Remote      bool   `help:"Show the change as it was pushed, without taking the run."`
}

func (diffCmd) Help() string {
	return `Uses git's pager and colours. New files are included, and nothing is staged. At a gate it shows what would land.

Example:

	machine diff T1 --since-review`
}

func (cmd diffCmd) Run(c *console) error {
	run, _, err := c.Address(given(nil, cmd.ID), false)
	if err != nil {
		return err
	}
	find := c.Diff
	if cmd.Remote {
		find = c.RemoteDiff
	}
	diff, err := find(c.ctx, run, cmd.SinceReview)
	if err != nil {
		return err
	}
	var options []string
	if cmd.Stat {
		options = []string{"--stat"}
	}
	if !c.json {
		return diff.Show(c.stdout, c.stderr, options...)
	}
	var text strings.Builder
	if err := diff.Show(&text, c.stderr, append(options, "--no-color")...); err != nil {
		return err
	}
	return c.show(view.Diff{Run: run, From: diff.From, To: diff.To, Diff: text.String()}, nil)
}
