package machine

import (
	"encoding/json"
	"os"

	"github.com/machine/machine/machine/internal/store"
)

// maxRunSize bounds a snapshot, and an entry of the journal.
const maxRunSize = 16 << 20

// keep stores an entry and the snapshot it leads to in one transaction, along with whatever also writes.
func (a *advance) keep(next Snapshot, entry Entry, also func() error) error {
	if entry.Stop != "" && !next.Settled {
		return a.discard(entry)
	}
	body, err := entry.Encode()
	if err != nil {
		return err
	}
	snapshot, err := json.Marshal(next)
	if err != nil {
		return err
	}
	if max(len(body), len(snapshot)) > maxRunSize {
		return errorf(Invalid, "keep large text in files, and their paths in the run", "the data of run %s would be larger than the limit of %d MiB", next.Run, maxRunSize>>20)
	}
	if kind := entry.Input.Kind; kind != Result && kind != Resume {
		crashPoint("before write", keyOf(next.Run, next.Seq))
	}
	err = a.store.Write(func() error {
		if entry.Spec != "" {
			if err := a.pin(entry.Spec, a.spec); err != nil {
				return err
			}
		}
		row := store.Run{ID: next.Run, Lifecycle: next.Lifecycle, State: next.Node.State, Phase: string(next.Phase), Parent: next.Parent,
			Owner: next.Owner, Spec: next.Spec, Started: next.Started.Unix(), Updated: next.Updated.Unix(), Seq: next.Seq, Snapshot: snapshot}
		if err := a.store.Append(row, body); err != nil {
			return err
		}
		if next.Phase == Final {
			err = a.store.ReleaseAll(next.Run)
		} else if waited := a.View.Await; waited != nil && waited.Claim != nil && !next.awaitsPool(waited.Claim.Pool) {
			err = a.store.LeaveQueues(next.Run)
		}
		if err == nil && a.receipt != nil {
			err = a.store.PutReceipt(*a.receipt)
		}
		if err == nil && also != nil {
			err = also()
		}
		return err
	})
	if err != nil {
		return err
	}
	if a.opts.Kept != nil {
		a.opts.Kept()
	}
	if entry.Effect == nil {
		crashPoint("after write", keyOf(next.Run, next.Seq))
	}
	a.Snapshot, a.last, a.receipt, a.Changed = next, entry, nil, true
	a.Says, a.outcome = append(a.Says, entry.Says...), a.outcome.and(entry.Outcome)
	return nil
}

// discard removes a run whose start was turned down after it had run effects.
func (a *advance) discard(entry Entry) error {
	if err := a.store.Write(func() error { return a.store.Delete(a.Run) }); err != nil {
		return err
	}
	os.RemoveAll(a.RunDir(a.Run)) // only the output of those effects
	a.Report, a.outcome = Report{}, entry.Outcome
	return nil
}

func (s Snapshot) awaitsPool(pool string) bool {
	await := s.View.Await
	return await != nil && await.Claim != nil && await.Claim.Pool == pool
}
