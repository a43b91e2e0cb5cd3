package main

import (
	"fmt"

	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/machine"
)

type stepCmd struct {
	ID    string `arg:"" optional:"" name:"run" help:"The run's id. In its worktree, it can be left out."`
	Event string `arg:"" optional:"" help:"The event. Without one, resume an interrupted or awaiting run."`
	argv.Payload
	Seq *int `placeholder:"N" help:"Step only if the run is still at this seq."`
}

func (stepCmd) Help() string {
	return `Prints what happened and what is new; status shows everything. Exits 3 if the lifecycle refuses, and says why.

Example:

	machine step T1 red expect='want 2 rows'`
}

func (cmd stepCmd) Run(c *console) error {
	run, words, err := c.Address(given(cmd.Pairs, cmd.ID, cmd.Event), true)
	if err != nil {
		return err
	}
	event := ""
	if cmd.Pairs = words; len(words) > 0 {
		event, cmd.Pairs = words[0], words[1:]
	}
	data, err := cmd.Read(c.stdin)
	if err != nil {
		return err
	}
	defer c.beat()()
	err = c.reply(c.Step(c.ctx, run, event, data, cmd.Seq))
	if err != nil && machine.CodeOf(err) == machine.Invalid && !c.json && c.reported {
		if shape, unknown := c.Shape(run, event); unknown == nil && shape.Nested() {
			c.warn(fmt.Sprintf("hint: `machine status %s --shape %s` shows what it takes", run, event))
		}
	}
	return err
}

// given puts a command's words back in a row: its optional arguments, as far as they were given, and then its pairs.
func given(pairs []string, args ...string) []string {
	for len(pairs) == 0 && len(args) > 0 && args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	return append(args, pairs...)
}
