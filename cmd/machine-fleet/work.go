package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/machine/machine/cmd/internal/drive"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// work unpacks a run that has been taken, or starts it if v is nil, and moves it on. It sets why the leg ends.
func (a *attempt) work(ctx context.Context, p *travel.Parcel, v *travel.Verified) error {
	if v == nil && a.Cancel {
		a.stop(cancelled, "it was cancelled")
		return nil
	} else if v == nil {
		if err := a.start(ctx, p); err != nil || !a.unpacked {
			return err
		}
		return a.turn(ctx)
	}
	report, err := a.remote.Unpack(ctx, v)
	if a.unpacked = report.Run != ""; !a.unpacked {
		return err
	}
	for _, line := range report.Says {
		a.logf("%s", line)
	}
	switch {
	case a.Cancel:
		return a.cancel(ctx, report)
	case p.Decision != nil: // what it has landed is pushed before any worker runs
		a.decided(report, err)
		return nil
	}
	return a.turn(ctx)
}

func (a *attempt) stop(why, detail string) {
	a.label.Stop, a.label.Detail = why, view.Clip(detail, 4000)
}

// start uses the trusted branch's spec, since that is what the mirror has checked out.
func (a *attempt) start(ctx context.Context, p *travel.Parcel) error {
	r := a.remote.Runtime
	sp, err := loadForFleet(r, p.Lifecycle)
	var report machine.Report
	if err == nil {
		report, err = r.Start(ctx, machine.Launch{Spec: sp, Run: a.Run, Data: p.Start})
	}
	if report.Run == "" && machine.CodeOf(err) == machine.Fault {
		return err
	} else if report.Run == "" {
		a.stop(refused, err.Error())
		return nil
	}
	why, err := r.Tie(report.Snapshot)
	if a.unpacked = why == ""; !a.unpacked { // before an agent spends anything on it
		a.stop(refused, "it "+why+", which only one host would know")
	}
	return err
}

// loadForFleet refuses a lifecycle with a gate that nobody could pass from another host.
func loadForFleet(r *machine.Runtime, name string) (*spec.Spec, error) {
	if !filepath.IsLocal(name) {
		return nil, failure(machine.Invalid, "", "%s is not in the repository, so no other host has it", name)
	}
	place := r.Place
	place.Dir = cmp.Or(place.Root, place.Dir)
	src, err := place.Find(name)
	if err != nil {
		return nil, err
	}
	sp, err := r.Load(src)
	if err == nil && len(sp.Approvers) == 0 && slices.ContainsFunc(sp.States, func(s *spec.State) bool { return s.Gate != nil }) {
		err = failure(machine.Invalid, "list them in its policy, and push that", "%s has a gate and no approvers, and in a fleet only a signature passes a gate", name)
	}
	return sp, err
}

// decided is given what carrying out a decision gave.
func (a *attempt) decided(report machine.Report, err error) {
	if a.stop(onward, ""); err != nil {
		a.stop(onward, err.Error())
		a.verdict = &view.FailureOf(err).Error
		a.verdict.Message = view.Clip(a.verdict.Message, 1000)
	}
	switch {
	case report.Phase == machine.Final:
		a.label.Stop = drive.Final
	case report.Phase == machine.AtGate || report.NeedsConsent():
		a.label.Stop = drive.Gate
	case report.Phase == machine.Awaiting:
		a.label.Stop = drive.Awaiting
	}
}

func (a *attempt) plan(report machine.Report) (spec.Drive, error) {
	sp, err := a.remote.Runtime.Pinned(report.Spec)
	if err != nil {
		return spec.Drive{}, err
	}
	return sp.Drive(report.Facts(), spec.DriveOut{})
}

// cancel sends the event that the lifecycle has for it. A run that does not end of that stays on the remote as it is.
func (a *attempt) cancel(ctx context.Context, report machine.Report) error {
	plan, err := a.plan(report)
	if err == nil && plan.Cancel != "" {
		_, err = a.remote.Runtime.Send(ctx, machine.Command{Run: a.Run, Input: machine.Input{Kind: machine.Event, Event: plan.Cancel}})
	}
	if a.stop(cancelled, ""); err != nil {
		a.stop(cancelled, err.Error())
	}
	return nil
}

// turn has `machine drive` give the run one turn. It is a child process, so that all which it starts ends with the leg.
func (a *attempt) turn(ctx context.Context) error {
	var stdout bytes.Buffer
	output, written := a.relay()
	exit, _, err := effects.Shell{
		Line: `exec "$MACHINE_FLEET_PROGRAM" drive --json --leg --worker="$MACHINE_FLEET_AGENT" -- "$MACHINE_FLEET_RUN"`,
		Env:  []string{"MACHINE_FLEET_PROGRAM=" + a.program, "MACHINE_FLEET_AGENT=" + a.agent, "MACHINE_FLEET_RUN=" + a.Run},
		Dir:  a.app.Dir, Stdout: &stdout, Stderr: output,
	}.Run(ctx)
	if written(); err != nil {
		return err
	}
	var result struct {
		Drive view.DriveStop `json:"drive"`
	}
	if json.Unmarshal(stdout.Bytes(), &result) != nil || result.Drive.Stop == "" {
		return fmt.Errorf("machine drive exits %d: %s", exit, view.OneLine(stdout.String()))
	}
	if a.stop(result.Drive.Stop, result.Drive.Detail); a.label.Stop != drive.Turns {
		return nil
	}
	report, err := a.remote.Runtime.Status(a.Run)
	if err != nil {
		return err
	}
	plan, err := a.plan(report)
	if a.label.Turns++; a.label.Turns < cmp.Or(plan.Turns, drive.DefaultTurns) {
		a.stop(onward, "")
	} else {
		a.stop(drive.Turns, fmt.Sprintf("run %s has had its %d turns", a.Run, a.label.Turns))
	}
	return err
}

// relay logs each line that is written to it, until done is called.
func (a *attempt) relay() (w io.Writer, done func()) {
	in, out := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for lines := bufio.NewReader(in); ; {
			line, _, err := lines.ReadLine() // a long one comes in parts
			if err != nil {
				return
			}
			a.logf("| %s", line)
		}
	}()
	return out, func() {
		out.Close()
		<-ended
	}
}
