package main

import (
	"time"

	"github.com/machine/machine/cmd/internal/drive"
	"github.com/machine/machine/cmd/internal/watchdog"
)

type driveCmd struct {
	ID          string        `arg:"" name:"run" help:"The run's id."`
	Constraints []string      `arg:"" optional:"" name:"constraint" sep:"none" help:"Phrases that the lifecycle declares."`
	Worker      string        `placeholder:"COMMAND" help:"A shell line for every stage. Default: those in the lifecycle's settings."`
	Jobs        int           `default:"1" placeholder:"N" help:"How many child runs may have a worker at once."`
	Turns       int           `placeholder:"N" help:"The most turns for each run. Default: the lifecycle's, else 50."`
	Timeout     time.Duration `placeholder:"TIME" help:"The most time in all. Default: the lifecycle's, else 2h."`
	Wait        bool          `help:"Do not stop while the run awaits something else: look again, less and less often."`
	// Leg is for machine-fleet: one turn, and that the run could take more is no failure.
	Leg bool `hidden:""`
}

func (driveCmd) Help() string {
	return `A worker runs in the stage's checkout with MACHINE_RUN set, reads the instruction on stdin, and calls machine step. With no worker, drive shows the next stage and stops.

Example:

	machine drive T1 --worker 'machine launch claude -p --permission-mode acceptEdits'`
}

func (cmd driveCmd) Run(c *console) error {
	// A drive lasts, and must outlive a step that runs away to end its workers.
	defer watchdog.Isolate()()
	if cmd.Leg {
		cmd.Turns = 1
	}
	result, err := drive.Run(c.ctx, c.App, cmd.ID, drive.Options{
		Worker: cmd.Worker, Constraints: cmd.Constraints, Turns: cmd.Turns, Timeout: cmd.Timeout, Jobs: cmd.Jobs, Wait: cmd.Wait,
		Print: c.say, Output: c.stderr,
	})
	if cmd.Leg && result != nil && result.Drive.Stop == drive.Turns {
		err = nil
	}
	return c.show(result, err)
}
