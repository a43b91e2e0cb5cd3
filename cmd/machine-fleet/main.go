// Machine-fleet works on runs with several hosts. Git holds the runs, and Temporal says who works on which.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/watchdog"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

type cli struct {
	Dir   string `name:"directory" short:"C" default:"." placeholder:"DIR" help:"Run as if started in DIR."`
	JSON  bool   `help:"Print exactly one JSON object, on failure too."`
	Fleet string `env:"MACHINE_FLEET" placeholder:"NAME" help:"Tells this repository from others in one Temporal namespace. Default: the last part of its URL."`

	Worker  workerCmd  `cmd:"" help:"Work on runs, on this host, until stopped."`
	Start   startCmd   `cmd:"" help:"Have the fleet start a run."`
	Status  statusCmd  `cmd:"" help:"List the fleet's runs, or show one."`
	Approve approveCmd `cmd:"" help:"Sign a run through its gate."`
	Reject  rejectCmd  `cmd:"" help:"Turn a run back at its gate."`
	Cancel  cancelCmd  `cmd:"" help:"Stop the work on a run, and end it."`
	Resume  resumeCmd  `cmd:"" help:"Go on with a run that has stopped, or take on one that was pushed."`
	Recover recoverCmd `cmd:"" help:"Start the workflows that Temporal has lost, from the refs."`
}

const about = `Work on machine's runs with several hosts. Every command but worker is given in a clone of the repository.

Temporal is found by its standard settings: TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE, TEMPORAL_API_KEY, TEMPORAL_TLS and the like, or a profile in temporal.toml.`

// A console is what every command's Run receives.
type console struct {
	app.App
	ctx     context.Context
	fleet   string // as it was given
	json    bool
	printed bool
}

func main() {
	effects.Init()
	watchdog.PaceGarbage()
	watchdog.Init()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	defer watchdog.Isolate()() // a spec that runs away must not end a worker
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program
	c := &console{ctx: ctx, json: slices.Contains(args, "--json"), App: app.App{Getenv: os.Getenv, Warn: warn}}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	f := view.FailureOf(c.dispatch(args))
	if f == nil {
		return 0
	} else if c.json && !c.printed {
		c.show(view.Failed{Error: f}, nil)
	}
	for _, line := range f.Lines() {
		warn(line)
	}
	return f.ExitStatus()
}

func (c *console) dispatch(args []string) error {
	var line cli
	parser := kong.Must(&line, kong.Name("machine-fleet"), kong.Description(about), kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))
	command, err := parser.Parse(argv.FlagsFirst(parser.Model.Node, args))
	if err != nil {
		return failure(machine.Invalid, "see `machine-fleet --help`", "%v", err)
	}
	if err := os.Chdir(line.Dir); err != nil {
		return app.Invalid("-C: %v", err)
	}
	c.Dir, _ = syscall.Getwd() // if the folder is gone, a use case that needs it says so
	c.fleet, c.json = line.Fleet, line.JSON
	return command.Run(c)
}

// show prints a result, if there is one, and passes its error on.
func (c *console) show(result view.Result, err error) error {
	if v := reflect.ValueOf(result); v.Kind() == reflect.Pointer && v.IsNil() {
		return err
	}
	if c.printed = true; c.json {
		enc := json.NewEncoder(os.Stdout)
		enc.SetEscapeHTML(false)
		enc.Encode(result) // with stdout gone, there is nobody to tell
	} else {
		fmt.Println(view.Printable(result.Text()))
	}
	return err
}

func warn(text string) { fmt.Fprintln(os.Stderr, "machine-fleet: "+view.Printable(text)) }

func failure(code machine.Code, hint, format string, args ...any) *machine.Error {
	return &machine.Error{Code: code, Message: fmt.Sprintf(format, args...), Hint: hint}
}
