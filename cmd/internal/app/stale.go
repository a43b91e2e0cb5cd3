package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

// checkShown refuses a decision on a run that is no longer as the person saw it, and says what has happened since.
func (a App) checkShown(ctx context.Context, report machine.Report, by Authority) error {
	if by.Seq == nil || *by.Seq == report.Seq && cmp.Or(by.Head, report.Head) == report.Head {
		return nil
	} else if *by.Seq == report.Seq {
		return &machine.Error{Code: machine.Stale, Message: "run " + report.Run + " is not the one that was shown: another has taken its id"}
	}
	stale := moved(report, *by.Seq)
	entries, _ := withRuntime(a, func(r *machine.Runtime) ([]machine.Entry, error) { return entriesOf(r, report) })
	if *by.Seq < 1 || *by.Seq > len(entries) {
		return stale
	}
	var since []string
	for _, step := range view.Steps(entries) {
		if step.Last > *by.Seq {
			since = append(since, step.Name)
		}
	}
	stale.Message += "\nsince then: " + view.OneLine(strings.Join(since, ", ")) + "; now it " + report.Situation()
	then, now := lastBinding(entries[:*by.Seq]), lastBinding(entries)
	if files, _ := effects.ChangedFiles(ctx, machine.Request{Dir: report.Dir}.Path(now.Dir), then.Tree, now.Tree); files != "" {
		stale.Message += "\nchanged: " + files
	}
	return stale
}

func moved(report machine.Report, seq int) *machine.Error {
	return &machine.Error{Code: machine.Stale, Message: fmt.Sprintf("run %s has moved: it is at seq %d, not %d", report.Run, report.Seq, seq)}
}

// explainStale adds what has changed to the refusal of a stale approval, if the gate is bound to a tree.
func explainStale(ctx context.Context, r *machine.Runtime, report machine.Report, err error) error {
	stale, ok := errors.AsType[*machine.Error](err)
	if !ok || stale.Code != machine.Stale || !report.Changed {
		return err
	}
	entries, _ := r.Entries(report.Run)
	if len(entries) < report.Seq || entries[report.Seq-2].Effect == nil {
		return err
	}
	var bind, then, now struct{ Dir, Tree, Commit string }
	json.Unmarshal(entries[report.Seq-2].Effect.With, &bind) // what is not there stays empty
	json.Unmarshal(report.Bound, &then)
	json.Unmarshal(entries[report.Seq-1].Input.Data, &now)
	explained := *stale
	if files, _ := effects.ChangedFiles(ctx, machine.Request{Dir: report.Dir}.Path(bind.Dir), then.Tree, now.Tree); files != "" {
		explained.Message += "\nchanged: " + files
	} else if then.Tree == now.Tree && then.Commit != now.Commit {
		explained.Message += "\nthe files are the same, but the commit was " + then.Commit + ", and has been amended or replaced"
	}
	return &explained
}
