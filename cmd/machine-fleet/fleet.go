package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

// A fleet is the workflows of one repository in a Temporal namespace.
type fleet struct {
	client.Client
	name string
}

// fleetName is the one that was given, or else the repository's.
func fleetName(given, url string) string {
	url = strings.TrimSuffix(strings.TrimRight(url, "/"), "/.git")
	return cmp.Or(given, strings.TrimSuffix(url[strings.LastIndexAny(url, "/:")+1:], ".git"))
}

func workflowQueue(fleet string) string      { return "machine/" + fleet }
func legQueue(fleet, hosts string) string    { return workflowQueue(fleet) + "/" + hosts }
func (f fleet) workflowID(run string) string { return f.name + "/" + run }

func dial(ctx context.Context, name string, level slog.Level) (fleet, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return fleet{}, app.Invalid("Temporal's settings: %v", err)
	}
	options.Logger = log.NewStructuredLogger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})))
	conn, err := client.DialContext(ctx, options)
	if err != nil {
		return fleet{}, failure(machine.Fault, "TEMPORAL_ADDRESS says where it is", "cannot reach Temporal at %s: %v", cmp.Or(options.HostPort, client.DefaultHostPort), err)
	}
	return fleet{conn, name}, nil
}

// withFleet calls f with the remote of the caller's clone, and its fleet.
func withFleet[T any](c *console, f func(*travel.Remote, fleet) (T, error)) (T, error) {
	return app.WithRemote(c.ctx, c.App, func(t *travel.Remote) (none T, err error) {
		fl, err := dial(c.ctx, fleetName(c.fleet, t.URL), slog.LevelError)
		if err != nil {
			return none, err
		}
		defer fl.Close()
		return f(t, fl)
	})
}

func (f fleet) startOptions(run string) client.StartWorkflowOptions {
	return client.StartWorkflowOptions{ID: f.workflowID(run), TaskQueue: workflowQueue(f.name), WorkflowExecutionErrorWhenAlreadyStarted: true}
}

// wake has a run's workflow take a leg, and starts it if there is none.
func (f fleet) wake(ctx context.Context, p *travel.Parcel) error {
	_, err := f.SignalWithStartWorkflow(ctx, f.workflowID(p.Run), resumeSignal, p.Fleet.Hosts, f.startOptions(p.Run), workflowName,
		order{Fleet: f.name, Run: p.Run, Hosts: p.Fleet.Hosts, Leg: p.Fleet.Leg})
	if err != nil {
		return failure(machine.Fault, "`machine-fleet resume "+p.Run+"` tries again", "run %s is on the remote, but Temporal has not taken it: %v", p.Run, err)
	}
	return nil
}

// owns refuses a run that this fleet is not working on.
func (f fleet) owns(p *travel.Parcel) error {
	switch {
	case p.Phase == machine.Final:
		return failure(machine.Refused, "", "run %s has ended", p.Run)
	case p.Fleet.Name != "" && p.Fleet.Name != f.name:
		return failure(machine.Refused, "name that with --fleet", "run %s belongs to the fleet %s, not to %s", p.Run, p.Fleet.Name, f.name)
	case p.Fleet.Name == "" || p.Fleet.Stop == cancelled:
		return failure(machine.Refused, "`machine-fleet resume "+p.Run+"` gives it to the fleet", "the fleet does not have run %s", p.Run)
	}
	return nil
}

// explain says what to do about a workflow that is not there.
func explain(run string, err error) error {
	if isAbsent(err) {
		return failure(machine.Fault, "`machine-fleet recover` starts it again", "Temporal has no workflow for run %s", run)
	}
	return err
}

func isAbsent(err error) bool {
	_, is := errors.AsType[*serviceerror.NotFound](err)
	return is
}

// A standing is where a command has left a run.
type standing struct {
	view.Parcel
	Error *view.Failure `json:"error,omitempty"`
}

func (s standing) Text() string {
	return s.Run + " (" + s.Lifecycle + "): " + s.Where() + "\n" + doing(s.Parcel)
}
