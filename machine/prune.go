package machine

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
)

// Prunable lists the runs that ended at least age ago, except children of a run that has not ended.
func (r *Runtime) Prunable(age time.Duration) ([]string, error) {
	before := r.opts.Now().Add(-age)
	rows, err := r.store.Runs(store.Filter{Brief: true})
	live := map[string]bool{}
	for _, row := range rows {
		live[row.ID] = Phase(row.Phase) != Final
	}
	var ids []string
	for _, row := range rows {
		if !live[row.ID] && !live[row.Parent] && (age == 0 || row.Updated <= before.Unix()) {
			ids = append(ids, row.ID)
		}
	}
	return ids, err
}

// Damaged reports whether a run is there, but cannot be read.
func (r *Runtime) Damaged(run string) bool {
	row, _ := r.store.Run(run)
	if row == nil {
		return false
	}
	s, err := row.Decode()
	return err != nil || r.checkJournal(s) != nil
}

// Prune removes a run that is finished, damaged or away, with its journal and its folder.
func (r *Runtime) Prune(ctx context.Context, run string) error {
	row, err := r.store.Run(run)
	if err != nil || row == nil {
		return err
	}
	if Phase(row.Phase) != Final && !r.Damaged(run) && r.away(run) == "" {
		return core.Errorf(Refused, "", "run %s has not ended", run)
	}
	lock, err := r.lock(ctx, run)
	if err != nil {
		return err
	}
	defer lock.Close()
	return r.remove(run)
}

// remove deletes a run that the caller has locked. The files go while the id
// is still taken, so a new run of that id never meets them.
func (r *Runtime) remove(run string) error {
	if err := os.RemoveAll(r.RunDir(run)); err != nil {
		return err
	}
	crashPoint("before removal", run)
	if err := r.store.Write(func() error { return r.store.Delete(run) }); err != nil {
		return err
	}
	crashPoint("after removal", run)
	return cmp.Or(r.SetAway(run, ""), r.locks.Remove(run))
}

// Compact drops the specs that no run needs, and gives free space back to the disk.
func (r *Runtime) Compact() error { return r.store.Compact() }
