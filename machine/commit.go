package machine

import (
	"context"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
)

// maxRunSize bounds a snapshot, and an entry of the journal.
const maxRunSize = 16 << 20

// commit stores an entry and the snapshot it leads to in one transaction, along with whatever also writes.
func (a *advance) commit(next Snapshot, entry Entry, also func() error) error {
	if entry.Stop != "" && !next.Settled {
		return a.discard(entry)
	}
	body, err := entry.Encode()
	if err != nil {
		return err
	}
	row, err := store.RowOf(next)
	if err != nil {
		return err
	}
	if max(len(body), len(row.Snapshot)) > maxRunSize {
		return core.Errorf(Invalid, "keep large text in files, and their paths in the run", "the data of run %s would be larger than the limit of %d MiB", next.Run, maxRunSize>>20)
	}
	if kind := entry.Input.Kind; kind != Result && kind != Resume {
		crashPoint("before write", core.KeyOf(next.Run, next.Seq))
	}
	err = a.store.Write(func() error {
		if entry.Spec != "" {
			if err := a.pin(entry.Spec, a.lifecycle); err != nil {
				return err
			}
		}
		if err := a.store.Append(row, body); err != nil {
			return err
		}
		if next.Phase == Final {
			err = a.store.ReleaseAll(next.Run)
		} else if waited := a.View.Await; waited != nil && waited.Claim != nil && !awaitsPool(next, waited.Claim.Pool) {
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
		crashPoint("after write", core.KeyOf(next.Run, next.Seq))
	}
	a.arrived = arrives(a.Snapshot, entry)
	a.Snapshot, a.last, a.receipt, a.Changed = next, entry, nil, true
	a.Says, a.outcome = append(a.Says, entry.Says...), core.Join(a.outcome, entry.Outcome)
	return nil
}

// discard removes a run whose start was turned down after it had run effects, with all that those kept for it.
func (a *advance) discard(entry Entry) error {
	entries, err := a.Entries(a.Run)
	if err != nil {
		return err
	}
	forgotten := map[string]bool{}
	for _, e := range entries {
		if e.Effect == nil || forgotten[e.Effect.Effect] {
			continue
		}
		if h, ok := a.opts.Handlers[e.Effect.Effect].(forgetter); ok {
			forgotten[e.Effect.Effect] = true
			h.Forget(context.Background(), a.request()) // what stays does no harm, and the refusal matters more
		}
	}
	if err := a.remove(a.Run); err != nil {
		return err
	}
	a.Report, a.outcome = Report{}, entry.Outcome
	return nil
}

func awaitsPool(s Snapshot, pool string) bool {
	await := s.View.Await
	return await != nil && await.Claim != nil && await.Claim.Pool == pool
}
