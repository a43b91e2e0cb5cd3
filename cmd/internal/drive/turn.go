package drive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/machine/machine/cmd/internal/caller"
	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

// next does the one thing that the run's phase asks for, or sets the reason to stop.
func (d *driver) next(ctx context.Context, lock *os.File) (err error) {
	switch stuck := d.Phase == machine.Interrupted || d.Phase == machine.Running; {
	case ctx.Err() != nil:
		return errors.New("drive was interrupted")
	case d.Phase == machine.Final:
		d.stop(Final, "run %s has ended", d.Run)
	case d.Away != "":
		d.stop(Held, "run %s has been handed to %s", d.Run, d.Away)
	case d.Stranded != nil:
		err = d.Stranded
	case d.MovedFrom != "": // or a worker would start in the old place
		// Unlike send, this keeps a refusal that changed nothing, which would come again for ever.
		var report machine.Report
		if report, err = d.store.Send(ctx, d.Run, machine.Input{Kind: machine.Resume}); report.Changed && machine.CodeOf(err) == machine.Refused {
			err = nil
		}
	case stuck && d.NeedsConsent() && d.Phase == machine.Interrupted:
		d.stop(Gate, "a person must say whether run %s repeats effect %s", d.Run, d.Work.Intent.Name)
	case stuck && d.resumed == d.Seq:
		d.stop(Interrupted, "run %s cannot go on: %s", d.Run, d.Work.Error)
	case stuck:
		var report machine.Report
		report, err = d.send(ctx, machine.Input{Kind: machine.Resume})
		d.resumed = report.Seq
	case !d.checked && d.accepts(d.plan.Recheck):
		d.checked = true
		_, err = d.send(ctx, machine.Input{Kind: machine.Event, Event: d.plan.Recheck})
	case d.Phase == machine.AtGate:
		d.stop(Gate, "run %s %s", d.Run, d.Situation())
	case d.Phase == machine.Awaiting:
		if err = d.await(ctx); err == nil && d.Stop == Awaiting && d.Wait && d.parent == nil {
			err = d.rest(ctx)
		} else {
			d.pause = 0
		}
	case d.plan.Hold != "":
		d.stop(Held, "%s", d.plan.Hold)
	case d.barredBy() != "":
		d.stop(Constraint, "%q stops in front of stage %s", d.barredBy(), d.Stage)
	case d.worker(d.Stage) == "":
		d.stop(NoWorker, "the next stage of run %s is %s, and it has no worker", d.Run, d.Stage)
	case len(d.Stages) >= cmp.Or(d.Turns, d.plan.Turns, DefaultTurns):
		d.stop(Turns, "run %s has had its %d turns", d.Run, len(d.Stages))
	default:
		err = d.turn(ctx, lock)
	}
	return err
}

// worker gives the stage's command. A child with none of its own takes its parent's.
func (d *driver) worker(stage string) string {
	line := d.Worker
	for _, workers := range d.workers() {
		line = cmp.Or(line, workers[stage], workers["default"])
	}
	return line
}

func (d *driver) workers() []map[string]string {
	return append([]map[string]string{d.plan.Workers}, d.inherit...)
}

func (d *driver) turn(ctx context.Context, lock *os.File) error {
	before, stage := d.Snapshot, d.Stage
	exit, err := d.work(ctx, lock)
	if err != nil {
		return fmt.Errorf("the worker of stage %s: %w", stage, err)
	}
	d.Stages, d.checked = append(d.Stages, stage), false
	if err := d.read(d.Run); err != nil {
		return err
	}
	line, err := d.spec.DriveRan(d.Facts(), d.DriveOut)
	if err != nil {
		return err
	}
	d.printing.Lock()
	d.ran = append(d.ran, cmp.Or(line, fmt.Sprintf("%s: ran %s, now %s", d.Run, stage, d.Node)))
	d.Print(d.ran[len(d.ran)-1])
	d.printing.Unlock()
	earlier, refused := d.refused, d.Seq > before.Seq && d.Refusal != ""
	if d.refused = ""; refused {
		d.refused = d.setback(ctx)
	}
	switch {
	case d.Node == before.Node && d.Phase == before.Phase && bytes.Equal(d.Vars, before.Vars):
		d.stop(NoProgress, "the worker of stage %s exited %d and left run %s where it was", stage, exit, d.Run)
	case refused && d.refused == earlier:
		d.stop(NoProgress, "the worker of stage %s was refused twice for the same, and changed no file for run %s", stage, d.Run)
	default:
		return nil
	}
	if refused {
		d.Detail += "; it was last refused with: " + d.Refusal
	}
	if d.accepts(d.plan.Recheck) {
		_, err = d.send(ctx, machine.Input{Kind: machine.Event, Event: d.plan.Recheck})
	}
	return err
}

// setback tells one refusal from another, whatever the lifecycle has noted in its vars.
// Only the first line counts, since a command's output holds times.
func (d *driver) setback(ctx context.Context) string {
	reason, _, _ := strings.Cut(d.Refusal, "\n")
	req := machine.Request{Run: d.Run, Dir: d.dir(), RunDir: d.store.RunDir(d.Run), With: []byte("{}")}
	files, _ := effects.Handlers()["git.fingerprint"].Run(ctx, req) // outside a checkout, the reason alone decides
	return fmt.Sprint(d.Node, reason, string(files))
}

// dir is where the worker runs.
func (d *driver) dir() string {
	dir := d.plan.Dir
	if dir == "" && d.View.Scope != nil {
		dir = d.View.Scope.Dir
	}
	return machine.Request{Dir: d.Dir}.Path(dir)
}

func (d *driver) work(ctx context.Context, lock *os.File) (exit int, err error) {
	select {
	case d.seats <- struct{}{}:
		defer func() { <-d.seats }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	dir := d.dir()
	env := []string{"MACHINE_RUN=" + d.Run, "MACHINE_STAGE=" + d.Stage}
	// The worker must find this program and this store from its own folder.
	if there, err := machine.Locate(dir, ""); err != nil || there.State != d.store.Place.State || d.app.Getenv("MACHINE_STATE") != "" {
		env = append(env, "MACHINE_STATE="+d.store.Place.State)
	}
	for _, entry := range env {
		env = append(env, harness.Passed+entry)
	}
	// A worker is not the conversation that drives it.
	for _, name := range caller.Variables() {
		env = append(env, name+"=")
	}
	if self, err := os.Executable(); err == nil {
		env = append(env, "PATH="+d.app.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(self))
	}
	exit, _, err = effects.Shell{Line: d.worker(d.Stage), Dir: dir, Env: env, Stdin: view.Brief(d.Report),
		Stdout: d.Output, Stderr: d.Output, Lock: lock}.Run(ctx)
	return exit, err
}
