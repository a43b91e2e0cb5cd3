package app

import (
	"context"
	"os"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/effects/review"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Diff finds the ends of a run's change: all of it, or what has changed since a person rejected it.
func (a App) Diff(ctx context.Context, run string, sinceReview bool) (effects.Diff, error) {
	change, err := a.change(run, nil, sinceReview)
	if err != nil {
		return effects.Diff{}, err
	}
	return effects.FindDiff(ctx, change, sinceReview)
}

// Compare is Diff, file by file. With a seq it holds only while the run is there.
func (a App) Compare(ctx context.Context, run string, seq *int, sinceReview bool) (*review.Comparison, error) {
	change, err := a.change(run, seq, sinceReview)
	if err != nil {
		return nil, err
	}
	return review.Compare(ctx, change, sinceReview)
}

func (a App) change(run string, seq *int, sinceReview bool) (spec.Change, error) {
	return withRuntime(a, func(r *machine.Runtime) (none spec.Change, err error) {
		report, err := r.Status(run)
		if report.Run == "" {
			return none, err
		} else if seq != nil && *seq != report.Seq {
			return none, moved(report, *seq)
		} else if view.PointsElsewhere(report) {
			return none, Invalid("%s", view.Displaced(report))
		}
		entries, _ := entriesOf(r, report) // a damaged journal only hides an earlier review
		change, err := changeOf(r, report, entries)
		if err != nil {
			return none, err
		} else if !hasCheckout(change) {
			return none, Invalid("run %s has no checkout to compare: it %s", run, report.Situation())
		} else if sinceReview && change.Reviewed.Tree == "" {
			return none, unreviewed(run)
		}
		return change, nil
	})
}

func unreviewed(run string) error {
	return Invalid("no work of run %s has been rejected, so there is no review to start from", run)
}

func hasCheckout(change spec.Change) bool {
	_, gone := os.Stat(change.Dir)
	return gone == nil
}

// changeOf fills in what a spec does not say: the folder that the run last worked in,
// the tree that its gate is bound to, and the one that a person last sent back.
func changeOf(r *machine.Runtime, report machine.Report, entries []machine.Entry) (change spec.Change, err error) {
	sp, err := r.Pinned(report.Spec)
	if err != nil {
		return change, err
	}
	declared, err := sp.Change(report.Facts())
	if declared != nil {
		change = *declared
	} else {
		change.Dir = checkoutOf(report)
	}
	if bound := lastBinding(entries); report.Phase == machine.AtGate && report.Bound != nil && bound.Tree != "" && change.Tree == "" {
		if change.Tree = bound.Tree; declared == nil {
			change.Dir, change.Base = machine.Request{Dir: report.Dir}.Path(bound.Dir), bound.Base
		}
	}
	if change.Reviewed.Tree == "" {
		change.Reviewed.Tree = reviewedTree(entries, report.Node.State)
	}
	return change, err
}
