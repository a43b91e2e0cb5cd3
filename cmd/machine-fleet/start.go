package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

type startCmd struct {
	Lifecycle string `arg:"" help:"A name in .machine/, or a built-in."`
	argv.Payload
	ID    string `placeholder:"RUN" help:"The run's id. Default: the lifecycle's name and a number."`
	Label string `default:"default" help:"Only hosts with this label work on it. Default: default."`
}

func (startCmd) Help() string {
	return `Puts the request on the remote, and returns. A host starts the run from the remote's default branch, with the spec that is there.

Example:

	machine-fleet start task --id T1 type=bug title='Skip blank rows' surface='csv/**'`
}

func (cmd startCmd) Run(c *console) error {
	data, err := cmd.Read(os.Stdin)
	if err == nil {
		err = checkLabel(cmd.Label)
	}
	if err != nil {
		return err
	}
	return c.show(withFleet(c, func(t *travel.Remote, f fleet) (*standing, error) {
		l := travel.Label{Run: cmd.ID, Lifecycle: cmd.Lifecycle, Phase: machine.Waiting, Updated: time.Now().UTC().Truncate(time.Second),
			Start: data, Fleet: travel.Fleet{Name: f.name, Hosts: cmd.Label}}
		p, err := request(c.ctx, t, l)
		if err != nil {
			return nil, err
		}
		return &standing{Parcel: view.NewParcel(p)}, f.wake(c.ctx, p)
	}))
}

// request makes the ref of a run that has yet to start. What this clone can tell is wrong with it is refused at once.
func request(ctx context.Context, t *travel.Remote, l travel.Label) (*travel.Parcel, error) {
	sp, err := loadForFleet(t.Runtime, l.Lifecycle)
	if err != nil {
		return nil, err
	}
	named := l.Run != ""
	for {
		if !named {
			if l.Run, err = freeID(ctx, t, sp.Name); err != nil {
				return nil, err
			}
		} else if err := machine.CheckID(l.Run); err != nil {
			return nil, err
		}
		root := t.Runtime.Place.Root
		s, _, err := machine.Step(sp, machine.Snapshot{}, machine.Input{Kind: machine.Start, Time: l.Updated, Data: l.Start,
			Origin: &machine.Origin{Run: l.Run, Dir: root}, Site: &machine.Site{Main: root}})
		if err != nil {
			return nil, err
		}
		l.Title = view.Title(machine.Snapshot{View: spec.View{Summary: s.Input}})
		p, err := t.Relabel(ctx, nil, l)
		if err == nil || machine.CodeOf(err) != machine.Stale {
			return p, err
		} else if named {
			return nil, failure(machine.Invalid, "choose another --id, or see `machine-fleet status "+l.Run+"`", "%s has a run %s already", t.Name, l.Run)
		}
	}
}

func freeID(ctx context.Context, t *travel.Remote, lifecycle string) (string, error) {
	if machine.CheckID(lifecycle+"-1") != nil {
		lifecycle = "run"
	}
	runs, err := t.IDs(ctx)
	last := 0
	for _, run := range runs {
		if number, ours := strings.CutPrefix(run, lifecycle+"-"); ours {
			n, _ := strconv.Atoi(number) // what is no number is in nobody's way
			last = max(last, n)
		}
	}
	return fmt.Sprint(lifecycle, "-", last+1), err
}
