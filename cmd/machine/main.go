// Machine steps lifecycles that are declared in CUE. Run `machine --help` for its commands.
package main

import (
	"cmp"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/watchdog"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

type globals struct {
	Dirs []string `name:"directory" short:"C" sep:"none" placeholder:"DIR" help:"Run as if started in DIR."`
	JSON bool     `help:"Print exactly one JSON object, on failure too."`
}

type cli struct {
	globals

	Start   startCmd   `cmd:"" group:"Runs" help:"Create a run and advance it to its first pause."`
	Step    stepCmd    `cmd:"" group:"Runs" help:"Send an event and advance to the next pause."`
	Status  statusCmd  `cmd:"" group:"Runs" help:"Show where a run is and what may follow."`
	Diff    diffCmd    `cmd:"" group:"Runs" help:"Show a run's change."`
	Approve approveCmd `cmd:"" group:"Runs" help:"Let a run through its gate."`
	Reject  rejectCmd  `cmd:"" group:"Runs" help:"Turn a run back at its gate."`
	UI      uiCmd      `cmd:"" group:"Runs" help:"Review and decide in a browser."`
	Drive   driveCmd   `cmd:"" group:"Runs" help:"Hand each stage to a worker command until a gate or the end."`
	Push    pushCmd    `cmd:"" group:"Runs" help:"Hand a run to the remote, with its uncommitted work."`
	Pull    pullCmd    `cmd:"" group:"Runs" help:"Take a run from the remote into this clone."`
	Log     logCmd     `cmd:"" group:"Runs" help:"Tell what has happened to a run."`
	Return  returnCmd  `cmd:"" group:"Runs" help:"Print a finished run's return block, or check one."`
	Audit   auditCmd   `cmd:"" group:"Runs" help:"Check an exported record against a trusted commit."`
	Prune   pruneCmd   `cmd:"" group:"Runs" help:"Remove finished runs and what they left behind."`

	Vet     vetCmd     `cmd:"" group:"Specs" help:"Check lifecycles and prove their rules."`
	Graph   graphCmd   `cmd:"" group:"Specs" help:"Draw a lifecycle for Mermaid or Graphviz."`
	Test    testCmd    `cmd:"" group:"Specs" help:"Run scenarios against your lifecycles."`
	Eject   ejectCmd   `cmd:"" group:"Specs" help:"Copy a built-in to .machine/ for editing."`
	Init    initCmd    `cmd:"" group:"Specs" help:"Write a starter lifecycle, or set up a coding agent."`
	Migrate migrateCmd `cmd:"" group:"Specs" help:"Move a paused run to the current spec."`

	Launch launchCmd `cmd:"" group:"Agents" help:"Start a coding agent with what a task needs, and no more."`
	Doctor doctorCmd `cmd:"" group:"Agents" help:"Check that a task can run here, and with each agent."`
	Mcp    mcpCmd    `cmd:"" group:"Agents" help:"Serve runs to an agent that has no shell."`
	Hook   hookCmd   `cmd:"" group:"Agents" help:"Answer one event of a coding agent's harness."`
	Skill  skillCmd  `cmd:"" group:"Agents" help:"Print a SKILL.md for a lifecycle."`

	Completion completionCmd `cmd:"" help:"Print a completion script for a shell."`
	Complete   completeCmd   `cmd:"" hidden:""`
	Version    versionCmd    `cmd:"" help:"Print the version."`
}

func main() {
	effects.Init()
	watchdog.PaceGarbage()
	watchdog.Init()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	var stored atomic.Bool
	c := &console{ctx: newInterruptible(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, json: slices.Contains(args, "--json"),
		App: app.App{Getenv: getenv, Words: args, Stored: func() { stored.Store(true) }}}
	c.Warn, c.Queued = c.warn, c.queued
	if term.IsTerminal(int(os.Stderr.Fd())) {
		c.Progress = c.stderr
	}
	watchdog.Guard(func(err *machine.Error) {
		if stored.Load() {
			err.Code, err.Hint = machine.Fault, err.Hint+"; `machine status` shows how far the run has come"
		}
		os.Exit(c.exit(err))
	})
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	c.enter("")
	return c.exit(c.dispatch(args))
}

// getenv also finds a variable of ours that drive has passed through a harness under another name.
func getenv(name string) string {
	if !strings.HasPrefix(name, "MACHINE_") {
		return os.Getenv(name)
	}
	return cmp.Or(os.Getenv(name), os.Getenv(harness.Passed+name))
}

// enter makes dir, if one is given, the folder of the process and of its use cases.
func (c *console) enter(dir string) error {
	if err := os.Chdir(cmp.Or(dir, ".")); err != nil && dir != "" {
		return app.Invalid("-C: %v", err)
	}
	c.Dir, _ = syscall.Getwd() // if the folder is gone, a use case that needs it says so
	return nil
}

// newParser knows only the command that args name, if they name one:
// reading all of them would take a tenth of a short call's time.
func newParser(c *cli, stdout, stderr io.Writer, args ...string) *kong.Kong {
	for len(args) > 2 && args[0] == "-C" {
		args = args[2:]
	}
	var grammar any = c
	var options []kong.Option
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		if name := strings.ToLower(field.Name); len(args) > 0 && name == args[0] && field.Tag.Get("group") != "" {
			grammar, options = &c.globals, append(options, kong.DynamicCommand(name, field.Tag.Get("help"), "", value.Addr().Interface()))
		}
	}
	return kong.Must(grammar, append(options, kong.Name("machine"), kong.Writers(stdout, stderr),
		kong.Description("Step lifecycles that are declared in CUE: it holds the state, runs the checks, does the git work and stops where a person must decide."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))...)
}

func (c *console) dispatch(args []string) error {
	// A hook runs before every tool call, and need not pay for building the parser.
	if len(args) == 2 && args[0] == "hook" && !strings.HasPrefix(args[1], "-") {
		return hookCmd{args[1]}.Run(c)
	}
	var line cli
	parser := newParser(&line, c.stdout, c.stderr, args...)
	command, err := parser.Parse(argv.FlagsFirst(parser.Model.Node, args))
	if err != nil {
		return &machine.Error{Code: machine.Invalid, Message: err.Error(), Hint: usageHint(err)}
	}
	c.json = line.JSON
	for _, dir := range line.Dirs {
		if err := c.enter(dir); err != nil {
			return err
		}
	}
	return command.Run(c)
}

func usageHint(err error) string {
	if parse, ok := err.(*kong.ParseError); ok && parse.Context != nil && parse.Context.Selected() != nil {
		return "see `machine " + parse.Context.Selected().Name + " --help`"
	}
	return "see `machine --help`"
}
