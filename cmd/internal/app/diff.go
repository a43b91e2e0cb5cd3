package app

import (
	"context"
	"os"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Diff finds the ends of a run's change: all of it, or what has changed since a person rejected it.
func (a App) Diff(ctx context.Context, run string, sinceReview bool) (effects.Diff, error) {
	return withRuntime(a, func(r *machine.Runtime) (none effects.Diff, err error) {
		report, err := r.Status(run)
		if report.Run == "" {
			return none, err
		} else if view.PointsElsewhere(report) {
			return none, Invalid("%s", view.Displaced(report))
		}
		change, err := changeOf(r, report)
		if err != nil {
			return none, err
		}
		if _, gone := os.Stat(change.Dir); change.Dir == "" || gone != nil {
			return none, Invalid("run %s has no checkout to compare: it %s", run, report.Situation())
		} else if sinceReview && change.Reviewed.Tree == "" {
			return none, Invalid("no work of run %s has been rejected, so there is no review to start from", run)
		}
		return effects.FindDiff(ctx, *change, sinceReview)
	})
}

// changeOf takes the folder that the run last worked in, if its spec says no more.
func changeOf(r *machine.Runtime, report machine.Report) (*spec.Change, error) {
	sp, err := r.Pinned(report.Spec)
	if err != nil {
		return nil, err
	}
	change, err := sp.Change(report.Facts())
	if change == nil {
		change = &spec.Change{Dir: checkoutOf(report)}
	}
	return change, err
}
