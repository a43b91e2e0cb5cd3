package drive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/machine/machine/machine"
)

// await drives the children that the run waits for, until its wait ends or none of them moves.
func (d *driver) await(ctx context.Context) error {
	children := map[string]*driver{}
	for moved := true; ; {
		report, err := d.send(ctx, machine.Input{Kind: machine.Resume})
		if err != nil || report.Phase != machine.Awaiting || report.Changed && len(report.WaitingFor) > 0 {
			return err
		}
		if polled := report.Changed && report.Node == d.Node; !moved || polled {
			d.stopFor(report, children)
			return nil
		}
		var ready []*driver
		for _, id := range report.WaitingFor {
			child, err := d.store.Status(id)
			if err != nil {
				return err
			}
			if child.Parent != d.Run {
				continue
			}
			if children[id] == nil {
				children[id] = &driver{crew: d.crew, parent: d, outcome: outcome{Report: child}}
			}
			// Only a wait can have ended since a child last stopped.
			if c := children[id]; c.Stop == "" || c.Stop == Awaiting {
				c.Stop, ready = "", append(ready, c)
			}
		}
		if moved, err = d.driveAll(ctx, ready); err != nil {
			return err
		}
	}
}

// rest pauses before the next look, each time for twice as long.
func (d *driver) rest(ctx context.Context) error {
	if d.pause == 0 {
		d.Print(d.Detail)
	}
	d.Stop, d.pause = "", min(max(2*d.pause, shortestPause), longestPause)
	select {
	case <-ctx.Done():
		return errors.New("drive was interrupted")
	case <-time.After(d.pause):
		return nil
	}
}

func (d *driver) driveAll(ctx context.Context, children []*driver) (moved bool, err error) {
	var wg sync.WaitGroup
	errs, before := make([]error, len(children)), make([]int, len(children))
	places := make(chan struct{}, d.Jobs)
	for i, child := range children {
		before[i] = child.Seq
		places <- struct{}{}
		wg.Go(func() {
			errs[i] = child.drive(ctx, child.Run)
			<-places
		})
	}
	wg.Wait()
	for i, child := range children {
		moved = moved || child.Seq != before[i]
	}
	return moved, errors.Join(append(errs, ctx.Err())...)
}

// stopFor takes the most pressing of the children's reasons as the run's own.
func (d *driver) stopFor(report machine.Report, children map[string]*driver) {
	urgency := []string{Awaiting, NoWorker, Held, Constraint, Gate, Turns, NoProgress, Interrupted}
	why, details := Awaiting, []string{"run " + d.Run + " waits for " + strings.Join(report.WaitingFor, ", ")}
	if len(report.WaitingFor) == 0 {
		details[0] = "run " + d.Run + " cannot go on yet; `machine step " + d.Run + "` says why"
		if said := cmp.Or(report.Refusal, strings.Join(report.Says, "; ")); said != "" {
			details[0] = "run " + d.Run + " cannot go on yet: " + said
		}
	}
	for _, id := range report.WaitingFor {
		if child := children[id]; child != nil {
			details = append(details, child.Detail)
			if slices.Index(urgency, child.Stop) > slices.Index(urgency, why) {
				why = child.Stop
			}
		}
	}
	d.stop(why, "%s", strings.Join(details, "\n"))
}
