package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// rerun repeats checks in a fresh clone. It leaves out refused attempts, which
// prove nothing and often failed for want of something outside their tree.
func (a *auditor) rerun(ctx context.Context, rec *Record, checks []Evidence) error {
	clone, err := a.repo.Clone(ctx, filepath.Join(a.scratch, "clone"), a.commits[0])
	if err == nil {
		err = a.addPacks(ctx, clone, rec)
	}
	if err != nil {
		return err
	}
	for i, c := range checks {
		if c.Refused {
			continue
		}
		now, err := a.repeat(ctx, rec.Run, clone.Root, c)
		if err != nil {
			return fmt.Errorf("repeat the check of entry %d: %w", c.Entry, err)
		}
		if now.verdict.String() != c.result.verdict.String() {
			return findingf(c.Entry, "a check that needs files from outside its tree must get them by its setup",
				"`%s` on the tree %.12s now %s\nrecorded: %s\nnow:      %s\n%s", c.Command, c.Tree, now.Ending, c.result.verdict, now.verdict, now.Output)
		}
		checks[i].Rerun = true
	}
	return nil
}

// repeat runs a check as it was asked for, but in a throwaway checkout of clone, whatever folders it names.
func (a *auditor) repeat(ctx context.Context, run, clone string, c Evidence) (now checkResult, err error) {
	with, err := data.Parse(c.with)
	if err != nil {
		return now, err
	}
	with = with.With("dir", data.String(clone)).With("scratch", data.String(a.scratch)).
		With("tree", data.String(c.Tree)).With("away", json.RawMessage("true"))
	out, err := effects.Handlers()[checkEffect].Run(ctx, machine.Request{
		Run: run, Dir: clone, With: with.JSON(), Key: fmt.Sprint(c.Entry),
		StateDir: a.scratch, RunDir: a.scratch, Progress: a.Progress,
	})
	if err == nil {
		err = json.Unmarshal(out, &now)
	}
	return now, err
}
