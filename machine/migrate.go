package machine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/spec"
)

// outdated compares text only. A spec that cannot be read is no reason to migrate.
func (r *Runtime) outdated(s Snapshot) bool {
	if s.Phase == Final {
		return false
	}
	src, err := r.Place.Current(s)
	return err == nil && src.Hash() != s.Spec
}

// A Migration says what moving a run to another spec would change.
type Migration struct {
	Changes []string `json:"changes"`
	Diff    string   `json:"diff"` // of the sources
}

// TryMigrate describes the move from s's pinned spec to sp, and reports whether
// [Runtime.Migrate] would refuse it. It changes nothing.
func (r *Runtime) TryMigrate(s Snapshot, sp *spec.Spec) (Migration, error) {
	pinned, err := r.Pinned(s.Spec)
	if err != nil {
		return Migration{}, err
	}
	if pinned.Hash() != s.Spec { // a person decides by this diff
		return Migration{}, fmt.Errorf("the store in %s is damaged: the pinned spec %.12s has been altered", r.Place.State, s.Spec)
	}
	m := Migration{append([]string{}, pinned.Changes(&sp.Graph)...), pinned.Source.Diff(sp.Source)}
	if s.Work != nil {
		m.Changes = append(m.Changes, fmt.Sprintf("enters %s anew, so effects that it has run may run again", s.Node))
	}
	if _, err := core.DryRun(sp, s, r.newAdvance(s, sp).stamp(Input{Kind: Migrate})); err != nil {
		return m, err
	}
	if err := r.checkJournal(s); err != nil {
		return m, err
	}
	entries, err := r.Entries(s.Run)
	if err != nil {
		return m, err
	}
	return m, CheckHistory(sp, s, entries)
}

// Migrate moves a paused run to sp and advances it to its next pause. It ignores c.Input.
// As with an approval, it is for the host to ask a person first.
func (r *Runtime) Migrate(ctx context.Context, c Command, sp *spec.Spec) (Report, error) {
	report, err := r.Status(c.Run)
	if report.Run == "" {
		return report, err
	}
	if _, err := r.TryMigrate(report.Snapshot, sp); err != nil {
		return report, err
	}
	c.Input, c.Seq = Input{Kind: Migrate, Source: sp.Source.Address}, cmp.Or(c.Seq, &report.Seq)
	return r.send(ctx, c, sp)
}
