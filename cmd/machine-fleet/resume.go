package main

import (
	"cmp"
	"errors"
	"strings"

	"go.temporal.io/api/serviceerror"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

type resumeCmd struct {
	ID    string `arg:"" name:"run" help:"The run's id."`
	Label string `help:"Only hosts with this label work on it. Default: as before, else default."`
}

func (resumeCmd) Help() string {
	return `For a run that has stopped for a person, one that was pulled and has been pushed again, or one that machine push has just brought.

Example:

	machine push T1
	machine-fleet resume T1`
}

func (cmd resumeCmd) Run(c *console) error {
	return c.show(withFleet(c, func(t *travel.Remote, f fleet) (*standing, error) {
		p, err := t.Fetch(c.ctx, cmd.ID)
		if err != nil {
			return nil, err
		}
		l := p.Label
		if l.Fleet.Name, l.Fleet.Hosts = cmp.Or(l.Fleet.Name, f.name), cmp.Or(cmd.Label, l.Fleet.Hosts, "default"); l.Fleet.Stop == cancelled {
			l.Fleet.Stop = onward
		}
		if err := cmp.Or(checkLabel(l.Fleet.Hosts), f.owns(&travel.Parcel{Label: l})); err != nil {
			return nil, err
		} else if p.Holder != "" && !p.Fleet.Working {
			return nil, failure(machine.Refused, "ask them to `machine push "+p.Run+"`", "%s holds run %s", p.Holder, p.Run)
		} else if p.Holder != "" && l.Fleet != p.Fleet {
			return nil, failure(machine.Busy, "try again when its leg has ended", "%s works on run %s, so its label cannot change now", p.Holder, p.Run)
		}
		if l.Fleet != p.Fleet {
			if p, err = t.Relabel(c.ctx, p, l); err != nil {
				return nil, err
			}
		}
		shown := view.NewParcel(p)
		shown.Fleet.Stop = ""
		return &standing{Parcel: shown}, f.wake(c.ctx, p)
	}))
}

type recoverCmd struct{}

func (recoverCmd) Help() string {
	return `Each unfinished run of the fleet that has no workflow gets one, and goes on from its ref. One that had stopped for a person still waits. It is safe to repeat.

Example:

	machine-fleet recover`
}

type recovered struct {
	Started []string `json:"started"`
}

func (r recovered) Text() string {
	return "started workflows for: " + cmp.Or(strings.Join(r.Started, " "), "nothing")
}

func (recoverCmd) Run(c *console) error {
	return c.show(withFleet(c, func(t *travel.Remote, f fleet) (*recovered, error) {
		parcels, unread, err := t.List(c.ctx)
		if err != nil {
			return nil, err
		}
		for _, why := range unread {
			warn("warning: " + why.Error())
		}
		out := &recovered{Started: []string{}}
		for _, p := range parcels {
			if f.owns(p) != nil {
				continue
			}
			o := order{Fleet: f.name, Run: p.Run, Hosts: p.Fleet.Hosts, Leg: p.Fleet.Leg}
			if p.Decision == nil {
				o.Stop = p.Fleet.Stop
			}
			_, err := f.ExecuteWorkflow(c.ctx, f.startOptions(p.Run), workflowName, o)
			if _, running := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); err == nil {
				out.Started = append(out.Started, p.Run)
			} else if !running {
				return out, err
			}
		}
		return out, nil
	}))
}
