package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/machine/machine/cmd/internal/drive"
	"github.com/machine/machine/machine"
)

type driveCmd struct {
	ID          string        `arg:"" name:"run" help:"The run's id."`
	Constraints []string      `arg:"" optional:"" name:"constraint" sep:"none" help:"Phrases that the lifecycle declares."`
	Worker      string        `placeholder:"COMMAND" help:"A shell line for every stage. Default: those in the lifecycle's settings."`
	Jobs        int           `default:"1" placeholder:"N" help:"How many child runs may have a worker at once."`
	Turns       int           `placeholder:"N" help:"The most turns for each run. Default: the lifecycle's, else 50."`
	Timeout     time.Duration `placeholder:"TIME" help:"The most time in all. Default: the lifecycle's, else 2h."`
}

func (driveCmd) Help() string {
	return `A worker runs in the stage's checkout with MACHINE_RUN set, reads the instruction on stdin, and calls machine step. With no worker, drive shows the next stage and stops.

Example:

	machine drive T1 --worker 'claude -p --permission-mode acceptEdits'`
}

func (c driveCmd) Run(a *app) error {
	if c.Jobs < 1 || c.Turns < 0 || c.Timeout < 0 {
		return invalid("--jobs, --turns and --timeout must be positive")
	}
	place, err := a.place()
	if err != nil {
		return err
	}
	ran := []string{}
	out, err := drive.Run(a.ctx, c.ID, drive.Options{
		Worker: c.Worker, Constraints: c.Constraints, Turns: c.Turns, Timeout: c.Timeout, Jobs: c.Jobs,
		Open:            func() (*machine.Runtime, error) { return a.open(place, caller()) },
		CallerVariables: callerVariables(),
		Brief:           brief, Output: a.stderr,
		Print: func(line string) {
			if ran = append(ran, line); !a.json {
				a.say("%s", line)
			}
		},
	})
	switch {
	case out.Stop == "":
		return err
	case err == nil && out.Stop == drive.Interrupted:
		err = &machine.Error{Code: machine.Fault, Message: out.Detail}
	case out.Stop == drive.NoProgress || out.Stop == drive.Turns || out.Stop == drive.Timeout:
		err = refused("`machine drive "+c.ID+"` goes on from here", "%s", out.Detail)
	}
	if a.json {
		a.printJSON(struct {
			runJSON
			Drive driveJSON `json:"drive"`
		}{toJSON(out.Report, err), driveJSON{out.Stop, out.Detail, out.Stage,
			append([]string{}, out.Stages...), append([]string{}, out.Constraints...), ran, out.Lines}})
		return err
	}
	if out.Lines == nil {
		a.show(out.Report, nil)
		out.Lines = []string{"stop_reason: " + out.Stop}
		if err == nil {
			out.Lines = append(out.Lines, out.Detail)
		}
	}
	a.say("%s", strings.Join(out.Lines, "\n"))
	return err
}

type driveJSON struct {
	Stop        string   `json:"stop_reason"`
	Detail      string   `json:"detail"`
	Stage       string   `json:"stage"`
	Stages      []string `json:"stages"`
	Constraints []string `json:"constraints"`
	Ran         []string `json:"ran"`
	Report      []string `json:"report,omitempty"`
}

// brief is what a worker reads: what status shows, and how to end its turn.
func brief(r machine.Report) string {
	var text strings.Builder
	(&app{stdout: &text, stderr: &text}).show(r, nil)
	fmt.Fprintf(&text, "\nDo this stage, then report it with one of the commands under next, giving a value for each …\nIf the command is refused, put right what it names and try again. Stop once run %s has moved on.\n", r.Run)
	return text.String()
}
