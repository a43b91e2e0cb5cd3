// Package drive hands a run's stages to worker commands until a person must decide.
// It sends no stage's event itself: workers call `machine step`.
package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Why a drive stops.
const (
	Final       = "final"
	Gate        = "gate"
	Constraint  = "constraint"
	Held        = "held"
	NoWorker    = "no_worker"
	Awaiting    = "awaiting"
	NoProgress  = "no_progress"
	Interrupted = "interrupted"
	Turns       = "turns"
	Timeout     = "timeout"
)

const (
	// DefaultTurns is the most that a run gets if its spec does not say.
	DefaultTurns   = 50
	defaultTimeout = "2h"

	shortestPause = time.Second
	longestPause  = 2 * time.Minute
)

// Options is what the operator and the host give to a drive.
type Options struct {
	Worker      string        // for every stage; empty leaves that to the spec
	Constraints []string      // words, as typed
	Turns       int           // for each run; zero leaves that to the spec
	Timeout     time.Duration // for the whole drive; likewise
	Jobs        int           // workers at once
	Wait        bool          // look again at what the run awaits, instead of stopping

	Print  func(line string) // called after each turn, one call at a time
	Output io.Writer         // for all that workers print
}

// An outcome is where a drive left a run, and why.
type outcome struct {
	machine.Report
	spec.DriveOut
	Stage  string   // the one that would come next
	Detail string   // the reason, in words
	Lines  []string // the spec's report
}

// A crew is what all the runs of one drive share.
type crew struct {
	Options
	app      app.App
	ran      []string      // what has been printed
	seats    chan struct{} // one for each worker at work
	moves    atomic.Int64  // how often any run has moved
	printing sync.Mutex
}

// A driver drives one run.
type driver struct {
	*crew
	outcome
	store   *app.Store
	spec    *spec.Spec
	plan    spec.Drive
	brood   brood
	parent  *driver
	inherit []map[string]string // the workers of its parent, and of that one's
	refused string              // the last turn's refusal, with where and on what files
	checked bool                // the recheck has been sent since the last turn
	resumed int                 // the seq at which it was last resumed
	pause   time.Duration       // the last one between two looks
}

// Run drives a run, and its children while it awaits them. After an error it can be driven again.
// The result is nil if the drive did not begin.
func Run(ctx context.Context, a app.App, run string, opts Options) (*view.Drive, error) {
	if opts.Jobs < 1 || opts.Turns < 0 || opts.Timeout < 0 {
		return nil, app.Invalid("--jobs, --turns and --timeout must be positive")
	}
	d := &driver{crew: &crew{Options: opts, app: a, ran: []string{}, seats: make(chan struct{}, opts.Jobs)}, brood: newBrood()}
	var err error
	if d.store, err = a.Store(); err != nil {
		return nil, err
	}
	defer d.store.Close()
	if err := a.NeedGit(ctx, d.store, run); err != nil {
		return nil, err
	}
	err = d.drive(ctx, run)
	switch {
	case d.Stop == "":
		return nil, err
	case err == nil && d.Stop == Interrupted:
		err = &machine.Error{Code: machine.Fault, Message: d.Detail}
	case d.Stop == NoProgress || d.Stop == Turns || d.Stop == Timeout:
		err = &machine.Error{Code: machine.Refused, Message: d.Detail, Hint: "`machine drive " + run + "` goes on from here"}
	}
	return &view.Drive{Run: d.store.Show(d.Report, err), Drive: view.DriveStop{Stop: d.Stop, Detail: d.Detail, Stage: d.Stage,
		Stages: append([]string{}, d.Stages...), Constraints: append([]string{}, d.DriveOut.Constraints...), Ran: d.ran, Report: d.Lines}}, err
}

func (d *driver) drive(ctx context.Context, run string) (err error) {
	if d.parent != nil { // children are driven at once, so each has a connection of its own
		if d.store, err = d.app.Store(); err != nil {
			return err
		}
		defer d.store.Close()
	}
	if err := d.read(run); err != nil {
		return err
	}
	lock, err := d.store.Reserve(run)
	if err != nil {
		return err
	}
	defer lock.Close()
	if d.parent == nil {
		limit, err := time.ParseDuration(cmp.Or(d.plan.Timeout, defaultTimeout))
		if err != nil {
			return spec.Errors{{Message: fmt.Sprintf("drive.timeout is %q, not a duration such as 2h", d.plan.Timeout)}}
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cmp.Or(d.Timeout, limit))
		defer cancel()
		if err := d.constrain(ctx); err != nil {
			return err
		}
	}
	for err == nil && d.Stop == "" {
		before, turns := d.Report, len(d.Stages)
		if err = d.next(ctx, lock); err == nil {
			err = d.read(run)
		}
		// A look that finds nothing new is journalled too, and is no move.
		if d.Node != before.Node || len(d.Stages) > turns || !slices.Equal(d.WaitingFor, before.WaitingFor) {
			d.tellParents()
		}
	}
	// Children that are at work finish their stages, whatever has stopped this run.
	if err = errors.Join(err, d.brood.drain()); err != nil {
		d.read(run) // to show it as it now is, if that can be done
		d.stop(Interrupted, "%v", err)
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			d.stop(Timeout, "the time is up")
			err = nil
		}
	}
	var unsaid error
	if d.spec != nil {
		d.Lines, unsaid = d.spec.DriveReport(d.Facts(), d.DriveOut)
	}
	return cmp.Or(err, unsaid)
}

func (d *driver) stop(why, format string, args ...any) {
	d.Stop, d.Detail = why, fmt.Sprintf(format, args...)
}

// read takes the run afresh from the store.
func (d *driver) read(run string) error {
	report, err := d.store.Status(run)
	if err != nil {
		return err // it is shown as it last was
	}
	d.Report = report
	if d.spec, err = d.store.Pinned(d.Spec); err == nil {
		d.plan, err = d.spec.Drive(d.Facts(), d.DriveOut)
	}
	d.Stage = cmp.Or(d.plan.Stage, d.Node.State)
	return err
}

// send gives the run an input. A refusal is the lifecycle's business, and shows in the run.
func (d *driver) send(ctx context.Context, in machine.Input) (machine.Report, error) {
	report, err := d.store.Send(ctx, d.Run, in)
	if machine.CodeOf(err) == machine.Refused {
		err = nil
	}
	return report, err
}

func (d *driver) accepts(event string) bool {
	return slices.ContainsFunc(d.Offers, func(o machine.Offer) bool { return o.Event == event })
}
