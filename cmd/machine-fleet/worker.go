package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/machine"
)

type workerCmd struct {
	Repo      string        `required:"" placeholder:"URL" help:"The repository. This host must be able to push to it."`
	Slots     int           `default:"1" placeholder:"N" help:"How many legs it works on at once, for each label. Each has a clone."`
	Labels    []string      `name:"label" default:"default" placeholder:"LABEL" help:"The runs that it takes: those started with this label. Default: default."`
	Agent     string        `placeholder:"COMMAND" help:"A shell line for every stage. Default: the lifecycle's workers."`
	Work      string        `placeholder:"DIR" help:"The folder for its clones. Default: machine-fleet/NAME in the user's cache."`
	Name      string        `help:"What it is called as a run's holder. Default: the host's name."`
	Heartbeat time.Duration `default:"30s" placeholder:"TIME" help:"How long a host may be silent before it is replaced. Default: 30s."`
	Refs      string        `placeholder:"PREFIX" help:"As git's setting machine.refs: the folder of the runs' refs."`
	Trust     string        `placeholder:"BRANCH" help:"As git's setting machine.trust: the branch whose specs count."`
}

func (workerCmd) Help() string {
	return `On SIGTERM or Ctrl-C it ends its agents, pushes what they have done, and leaves their runs to other hosts.

Example:

	machine-fleet worker --repo git@example.com:team/project.git --slots 4 \
	    --agent 'machine launch claude -p --permission-mode acceptEdits'`
}

func (cmd workerCmd) Run(c *console) error {
	if cmd.Slots < 1 || cmd.Heartbeat < time.Second {
		return app.Invalid("--slots must be 1 or more, and --heartbeat 1s or more")
	}
	h, err := cmd.host(c)
	if err != nil {
		return err
	}
	f, err := dial(c.ctx, h.fleet, slog.LevelWarn)
	if err != nil {
		return err
	}
	defer f.Close()
	// Agents inherit the environment. They need no key to Temporal, and each slot has a store of its own.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TEMPORAL_") || name == "MACHINE_STATE" {
			os.Unsetenv(name)
		}
	}
	dir, lock, err := cmd.folder(h.fleet)
	if err != nil {
		return err
	}
	defer lock.Close()

	fatal := make(chan error, len(cmd.Labels)+1)
	options := worker.Options{Identity: h.name, LocalActivityWorkerOnly: true, OnFatalError: func(err error) { fatal <- err }}
	flows := worker.New(f.Client, workflowQueue(f.name), options)
	flows.RegisterWorkflowWithOptions(h.runFlow, workflow.RegisterOptions{Name: workflowName})
	workers := []worker.Worker{flows}
	options.DisableWorkflowWorker, options.LocalActivityWorkerOnly, options.WorkerStopTimeout = true, false, lastSave+10*time.Second
	options.MaxConcurrentActivityExecutionSize, options.MaxHeartbeatThrottleInterval = cmd.Slots, cmd.Heartbeat/3
	options.BackgroundActivityContext = c.ctx
	for _, label := range slices.Compact(slices.Sorted(slices.Values(cmd.Labels))) {
		if err := checkLabel(label); err != nil {
			return err
		}
		slots, err := newPool(c.ctx, h, c.App, dir, label, cmd.Slots)
		if err != nil {
			return err
		}
		legs := worker.New(f.Client, legQueue(f.name, label), options)
		legs.RegisterActivityWithOptions(slots.runLeg, activity.RegisterOptions{Name: legName})
		workers = append(workers, legs)
	}
	for _, w := range workers {
		if err := w.Start(); err != nil {
			return err
		}
		defer w.Stop()
	}
	h.log.Printf("%s works for the fleet %s in %s; labels: %s; slots for each: %d", h.name, f.name, dir, strings.Join(cmd.Labels, ", "), cmd.Slots)
	select {
	case <-c.ctx.Done():
		return nil
	case err := <-fatal:
		return err
	}
}

func checkLabel(label string) error {
	if machine.CheckID(label) != nil {
		return app.Invalid("%q cannot be a label: use letters, digits, dots, dashes and underscores", label)
	}
	return nil
}

func (cmd workerCmd) host(c *console) (*host, error) {
	url := cmd.Repo
	if _, remote := os.Stat(url); remote == nil {
		url, _ = filepath.Abs(url) // the folder has just been read
	}
	name, _ := os.Hostname()
	program, err := findMachine()
	return &host{
		fleet: fleetName(c.fleet, url), name: cmp.Or(cmd.Name, name, "a worker"), url: url, program: program, agent: cmd.Agent, heartbeat: cmd.Heartbeat,
		settings: map[string]string{"remote.origin.url": url, "machine.remote": "origin", "machine.refs": cmd.Refs, "machine.trust": cmd.Trust},
		log:      log.New(os.Stderr, "", log.LstdFlags), stopping: c.ctx,
	}, err
}

// findMachine looks where an agent will: on PATH, and then beside this program.
func findMachine() (string, error) {
	program, err := exec.LookPath("machine")
	if self, unknown := os.Executable(); err != nil && unknown == nil {
		program, err = exec.LookPath(filepath.Join(filepath.Dir(self), "machine"))
	}
	if err != nil {
		return "", failure(machine.Invalid, "install it on PATH, or beside machine-fleet", "a worker needs the program machine")
	}
	// An older one would run an effect marked once without telling the remote.
	if exec.Command(program, "drive", "--leg", "--help").Run() != nil {
		return "", failure(machine.Invalid, "install the one that came with machine-fleet", "%s is too old for a fleet", program)
	}
	return program, nil
}

// folder gives the one for the clones, which no other worker may use while lock is open.
func (cmd workerCmd) folder(fleet string) (dir string, lock *os.File, err error) {
	if dir = cmd.Work; dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", nil, app.Invalid("give --work: %v", err)
		}
		dir = filepath.Join(cache, "machine-fleet", fleet)
	}
	if dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		lock, err = os.Open(dir)
	}
	if err != nil {
		return "", nil, err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return "", nil, failure(machine.Busy, "give this one its own with --work", "another worker uses %s", dir)
	} else if err != nil {
		return "", nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return dir, lock, nil
}
