package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/converter"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/drive"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

type statusCmd struct {
	ID  string `arg:"" optional:"" name:"run" help:"The run's id. It is replayed in this clone, and shown as machine status does."`
	All bool   `help:"List finished runs too."`
}

func (statusCmd) Help() string {
	return `Reads the refs, and asks Temporal what is in the way of each run. Without Temporal it shows what the refs say.

Example:

	machine-fleet status`
}

// A row is a run of the fleet.
type row struct {
	view.Parcel
	// Problem is why the run does not go on, if its ref does not say.
	Problem string `json:"problem,omitempty"`
}

type roster struct {
	Fleet string `json:"fleet"`
	Runs  []row  `json:"runs"`
}

func (cmd statusCmd) Run(c *console) error {
	if cmd.ID != "" {
		return c.show(c.RemoteStatus(c.ctx, cmd.ID))
	}
	return c.show(app.WithRemote(c.ctx, c.App, func(t *travel.Remote) (*roster, error) {
		parcels, unread, err := t.List(c.ctx)
		if err != nil {
			return nil, err
		}
		list := &roster{Fleet: fleetName(c.fleet, t.URL), Runs: []row{}}
		f, away := dial(c.ctx, list.Fleet, slog.LevelError)
		if away == nil {
			defer f.Close()
		} else {
			unread = append(unread, away)
		}
		served, outdated := map[string]bool{}, map[string]bool{}
		for _, p := range parcels {
			// A start that was turned down has no other place to be seen.
			if p.Fleet.Name != list.Fleet || p.Phase == machine.Final && !cmd.All && (p.Seq > 0 || p.Fleet.Stop == cancelled) {
				continue
			}
			r := row{Parcel: view.NewParcel(p)}
			if p.Phase != machine.Final && isOutdated(c.ctx, t, p, outdated) {
				r.Problem = "its policy has changed since it began; `machine-fleet status " + p.Run + "` says how it goes on"
			} else if away == nil && f.owns(p) == nil {
				if r.Problem, err = f.problem(c.ctx, p, served); err != nil {
					return nil, err
				}
			}
			list.Runs = append(list.Runs, r)
		}
		for _, why := range unread {
			warn("warning: " + why.Error())
		}
		return list, nil
	}))
}

// isOutdated replays only the first run of each spec, and remembers the answer in known.
func isOutdated(ctx context.Context, t *travel.Remote, p *travel.Parcel, known map[string]bool) bool {
	if _, asked := known[p.Spec]; !asked && p.Spec != "" {
		_, err := t.Verify(ctx, p, nil)
		if _, is := errors.AsType[travel.Outdated](err); is || err == nil {
			known[p.Spec] = is
		}
	}
	return known[p.Spec]
}

// problem asks Temporal about a run. served remembers which queues have a worker.
func (f fleet) problem(ctx context.Context, p *travel.Parcel, served map[string]bool) (problem string, err error) {
	described, err := f.DescribeWorkflow(ctx, f.workflowID(p.Run), "")
	if isAbsent(err) || err == nil && described.Status != enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return "it has no workflow; `machine-fleet recover` starts one", nil
	} else if err != nil {
		return "", err
	}
	about := described.RawResponse
	legs := about.GetPendingActivities()
	if len(legs) == 0 {
		if memo := about.GetWorkflowExecutionInfo().GetMemo().GetFields()[problemMemo]; memo != nil {
			err = converter.GetDefaultDataConverter().FromPayload(memo, &problem)
		}
		if problem != "" {
			return problem + "\n" + goOn(p.Run), err
		} else if about.GetPendingWorkflowTask() == nil {
			return "", err
		}
	} else if last := legs[0].GetLastFailure(); last != nil {
		problem = fmt.Sprintf("this is attempt %d, after: %s", legs[0].GetAttempt(), last.GetMessage())
	}
	hosts := p.Fleet.Hosts
	if _, known := served[hosts]; !known {
		queue, err := f.DescribeTaskQueue(ctx, legQueue(f.name, hosts), enums.TASK_QUEUE_TYPE_ACTIVITY)
		if err != nil {
			return "", err
		}
		served[hosts] = len(queue.GetPollers()) > 0
	}
	if !served[hosts] && !p.Fleet.Working {
		return "no host with the label " + hosts + " has asked for work of late", nil
	}
	return problem, nil
}

func goOn(run string) string { return "`machine-fleet resume " + run + "` goes on" }

// doing says what the fleet does about a run.
func doing(p view.Parcel) string {
	switch stop := p.Fleet.Stop; {
	case p.Holder != "":
		return p.Whose()
	case stop == cancelled:
		return "cancelled"
	case p.Phase == machine.Final && p.Seq > 0:
		return "done"
	case p.Phase == machine.Final:
		return "refused"
	case p.NeedsPerson:
		return "waits for a person"
	case stop == "" || stop == onward:
		return "waits for a host"
	case stop == drive.Awaiting:
		return "looked at now and then"
	case stop == drive.Gate: // someone has moved it by hand since
		return "stopped"
	default:
		return "stopped: " + stop
	}
}

func (l roster) Text() string {
	if len(l.Runs) == 0 {
		return "no runs in the fleet " + l.Fleet
	}
	var rows [][]string
	for _, r := range l.Runs {
		rows = append(rows, r.Cells(time.Now(), doing(r.Parcel)))
	}
	var out []string
	for i, line := range strings.Split(view.Table(rows), "\n") {
		out = append(out, line)
		r, note := l.Runs[i], ""
		if state := doing(r.Parcel); strings.HasPrefix(state, "stopped") {
			note = strings.TrimSpace(unlessAtGate(r.Fleet) + "\n" + goOn(r.Run))
		} else if r.Holder == "" && (state == "refused" || state == "cancelled" || r.Fleet.Stop == drive.Awaiting) {
			note = r.Fleet.Detail
		}
		for text := range strings.Lines(cmp.Or(r.Problem, note)) {
			out = append(out, "    "+view.Clip(strings.TrimSpace(text), 400))
		}
	}
	return strings.Join(out, "\n")
}

func unlessAtGate(f travel.Fleet) string {
	if f.Stop == drive.Gate {
		return ""
	}
	return f.Detail
}
