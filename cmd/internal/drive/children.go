package drive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/machine"
)

// A brood is the children of one run that a drive has met.
type brood struct {
	all    map[string]*child
	busy   int
	done   chan *child
	nudges chan struct{} // a run below has moved
}

// A child's driver belongs to a goroutine of its own while it is busy.
type child struct {
	*driver
	busy  bool
	since int64 // the crew's moves when it was last set off
	err   error
}

func newBrood() brood {
	return brood{all: map[string]*child{}, done: make(chan *child), nudges: make(chan struct{}, 1)}
}

func (b *brood) collect(c *child) error {
	c.busy = false
	b.busy--
	return c.err
}

func (b *brood) drain() (err error) {
	for b.busy > 0 {
		err = errors.Join(err, b.collect(<-b.done))
	}
	return err
}

// tellParents lets those above look again, since the move may have ended a wait.
func (d *driver) tellParents() {
	d.moves.Add(1)
	for p := d.parent; p != nil; p = p.parent {
		select {
		case p.brood.nudges <- struct{}{}:
		default:
		}
	}
}

// await drives the children that the run waits for, until its wait ends or none of them can move.
// Those that are at work when it ends go on.
func (d *driver) await(ctx context.Context) error {
	for again := false; ; {
		report, err := d.send(ctx, machine.Input{Kind: machine.Resume})
		if err != nil || report.Phase != machine.Awaiting || report.Changed && len(report.WaitingFor) > 0 {
			return err
		}
		for _, id := range report.WaitingFor {
			if err := d.setOff(ctx, id); err != nil {
				return err
			}
		}
		if d.brood.busy == 0 {
			// A wait for nobody that has led to another state is not yet known to last.
			if report.Changed && report.Node != d.Node && !again {
				again = true
				continue
			}
			d.stopFor(report)
			return ctx.Err()
		}
		nudges := d.brood.nudges
		if d.brood.busy == d.Jobs {
			nudges = nil // nothing more could be set off
		}
		select {
		case c := <-d.brood.done:
			if err := d.brood.collect(c); err != nil {
				return err
			}
		case <-nudges:
		}
	}
}

// setOff drives a child, if there is room, and it is new or may have been freed since it stopped.
func (d *driver) setOff(ctx context.Context, id string) error {
	c := d.brood.all[id]
	if d.brood.busy == d.Jobs || c != nil && c.busy || ctx.Err() != nil {
		return nil
	}
	now, err := d.store.Status(id)
	if err != nil || now.Parent != d.Run {
		return err
	}
	if c == nil {
		c = &child{driver: &driver{crew: d.crew, parent: d, brood: newBrood()}}
		d.brood.all[id] = c
	} else if now.Seq == c.Seq && (c.Stop != Awaiting || c.since == d.moves.Load()) {
		return nil
	}
	c.Stop, c.inherit, c.since, c.busy = "", d.workers(), d.moves.Load(), true
	d.brood.busy++
	go func() {
		c.err = c.drive(ctx, id)
		d.brood.done <- c
	}()
	return nil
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

// stopFor takes the most pressing of the children's reasons as the run's own.
func (d *driver) stopFor(report machine.Report) {
	urgency := []string{Awaiting, NoWorker, Held, Constraint, Gate, Turns, NoProgress, Interrupted}
	why, details := Awaiting, []string{"run " + d.Run + " waits for " + strings.Join(report.WaitingFor, ", ")}
	if len(report.WaitingFor) == 0 {
		details[0] = "run " + d.Run + " cannot go on yet; `machine step " + d.Run + "` says why"
		if said := cmp.Or(report.Refusal, strings.Join(report.Says, "; ")); said != "" {
			details[0] = "run " + d.Run + " cannot go on yet: " + said
		}
	}
	for _, id := range report.WaitingFor {
		if child := d.brood.all[id]; child != nil {
			details = append(details, child.Detail)
			if slices.Index(urgency, child.Stop) > slices.Index(urgency, why) {
				why = child.Stop
			}
		}
	}
	d.stop(why, "%s", strings.Join(details, "\n"))
}
