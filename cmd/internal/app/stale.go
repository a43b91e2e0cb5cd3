package app

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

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
