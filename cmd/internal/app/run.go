package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/returns"
	"github.com/machine/machine/machine"
)

// Start creates a run, whose id may be "", and advances it to its first pause.
func (a App) Start(ctx context.Context, lifecycle, id string, data json.RawMessage) (*view.Run, error) {
	defer a.lendFolder()()
	return withRuntime(a, func(r *machine.Runtime) (*view.Run, error) {
		sp, err := load(r, lifecycle)
		if err == nil && usesGit(sp) {
			err = a.needGit(ctx)
		}
		if err != nil {
			return nil, err
		}
		report, err := r.Start(ctx, machine.Launch{Spec: sp, Run: id, Data: data})
		if report.Run != "" {
			a.needGit(ctx) // there is now a store to note it in, so no step need ask
		}
		err = a.blameSandbox(err)
		return show(r, report, err), err
	})
}

// Step sends an event or, with none, resumes the run. With a seq it holds only while the run is there.
func (a App) Step(ctx context.Context, run, event string, data json.RawMessage, seq *int) (*view.Run, error) {
	in := machine.Input{Kind: machine.Event, Event: event, Data: data}
	if strings.Contains(event, "=") || event == "" && data != nil {
		return nil, Invalid("data needs an event in front of it: machine step RUN EVENT key=value")
	} else if event == "" {
		in.Kind = machine.Resume
	}
	return withRuntime(a, func(r *machine.Runtime) (*view.Run, error) {
		if err := a.needGitFor(ctx, r, run); err != nil {
			return nil, err
		}
		report, err := r.Send(ctx, machine.Command{Run: run, Input: in, Seq: seq})
		err = a.blameSandbox(err)
		return show(r, report, err), err
	})
}

// Status shows where a run is.
func (a App) Status(run string) (*view.Run, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.Run, error) {
		report, err := r.Status(run)
		return show(r, report, err), err
	})
}

// Runs lists the unfinished runs, or all.
func (a App) Runs(all bool) (*view.Runs, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.Runs, error) {
		reports, damaged, err := r.Runs(machine.Filter{Unfinished: !all})
		if err != nil {
			return nil, err
		}
		now, _ := a.Clock() // opening the store has tried it
		list := &view.Runs{Runs: []view.Run{}, Damaged: damaged, All: all, Now: now()}
		for _, report := range reports {
			list.Runs = append(list.Runs, view.NewRun(report, nil))
		}
		return list, nil
	})
}

// show gives nil if there is no run to show.
func show(r *machine.Runtime, report machine.Report, err error) *view.Run {
	if report.Run == "" {
		return nil
	}
	run := view.NewRun(report, err)
	if report.Phase == machine.Final && report.Parent != "" {
		parent, _ := r.Status(report.Parent)
		run.ParentWaits = parent.Phase != machine.Final
	}
	return &run
}

// Show gives a report from s as the use cases do.
func (s *Store) Show(report machine.Report, err error) *view.Run { return show(s.runtime, report, err) }

// Log gives a run's journal. Of a damaged one it gives the entries that can be read, and an error.
func (a App) Log(run string) (*view.Log, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.Log, error) {
		journal, err := r.Journal(run)
		if err != nil {
			return nil, err
		}
		log := &view.Log{Run: run, Entries: []json.RawMessage{}}
		for i, raw := range journal {
			var e machine.Entry
			if broken := json.Unmarshal(raw, &e); broken != nil {
				err = cmp.Or(err, fmt.Errorf("run %s is damaged: entry %d cannot be read: %w", run, i+1, broken))
			} else {
				log.Entries, log.Decoded = append(log.Entries, raw), append(log.Decoded, e)
			}
		}
		if _, unreadable := r.Status(run); unreadable == nil { // else the journal is all that is left
			err = cmp.Or(r.CheckJournal(run), err)
		}
		log.Error = view.FailureOf(err)
		return log, err
	})
}

// Return gives a finished run's return block. For any other run it gives a [view.Run].
func (a App) Return(run string) (view.Result, error) {
	return withRuntime(a, func(r *machine.Runtime) (view.Result, error) {
		report, err := r.Status(run)
		if report.Run == "" {
			return nil, err
		} else if report.View.Returns == nil {
			err = refused("", "run %s has no return: only a final state that declares one does", run)
			return show(r, report, err), err
		}
		sp, err := r.Pinned(report.Spec)
		if err != nil {
			return nil, err
		}
		block, err := returns.Print(sp.Format, report.View.Returns)
		if err != nil {
			return nil, err
		}
		return view.Return{Run: show(r, report, nil), Block: block}, nil
	})
}

// CheckReturn holds a block that someone else wrote against a lifecycle's format.
func (a App) CheckReturn(lifecycle string, reply []byte) (*view.CheckedReturn, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.CheckedReturn, error) {
		sp, err := load(r, lifecycle)
		if err != nil {
			return nil, err
		}
		fields, tokens, err := returns.Check(sp, reply)
		if err != nil {
			return nil, err
		}
		return &view.CheckedReturn{Returns: fields, Tokens: tokens, Lifecycle: sp.Name}, nil
	})
}
