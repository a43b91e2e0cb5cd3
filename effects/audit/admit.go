package audit

import (
	"context"
	"errors"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Journal gives a run's record without its trees, and the ids of the trees and commits that its checks rest on.
func Journal(r *machine.Runtime, run string) (*Record, []string, error) {
	rec, entries, err := journalOf(r, run)
	if err != nil {
		return nil, nil, err
	}
	return rec, objectsOf(checksOf(entries)), nil
}

func objectsOf(checks []Evidence) (ids []string) {
	for _, c := range checks {
		ids = append(ids, c.objects()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// An Admitted run is what a sound record adds up to.
type Admitted struct {
	machine.Snapshot
	Pinned    *spec.Spec
	Entries   []machine.Entry
	Approvers []string // of the trusted spec
	Trusted   string   // the commit that has the pinned one
}

// Admit is [Check] for a record that is to become a run of r. Its trees must be in r's repository already.
func Admit(ctx context.Context, r *machine.Runtime, rec *Record, trust []string) (run *Admitted, err error) {
	if rec.Format != format {
		return nil, findingf(0, "", "it is not the whole record of a run")
	}
	err = withAuditor(ctx, Options{Dir: r.Place.Root, Trust: trust}, func(a *auditor) error {
		a.reload = r.Reload
		done, err := a.replay(ctx, rec)
		if err != nil {
			return err
		}
		run = &Admitted{done.run, done.spec, done.entries, done.approvers, done.report.Trusted}
		if len(done.report.Checks) == 0 {
			return nil
		}
		err = a.repo.Whole(ctx, objectsOf(done.report.Checks)...)
		if _, missing := errors.AsType[*git.Error](err); missing {
			return findingf(0, "", "a tree that its checks ran on is missing: %v", err)
		}
		return err
	})
	return run, err
}
