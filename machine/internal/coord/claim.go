package coord

import (
	"cmp"
	"slices"

	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// blockers lists the runs that keep run from its claim. A waiter that came
// earlier counts as a holder if it would fit, and guards its paths even if not.
func blockers(pool []store.Claim, run string, want spec.Claim) []string {
	isMine := func(c store.Claim) bool { return c.Run == run }
	if want.ByID {
		if !slices.ContainsFunc(pool, isMine) {
			pool = append(slices.Clip(pool), store.Claim{Run: run})
		}
		pool = slices.SortedFunc(slices.Values(pool), func(a, b store.Claim) int {
			return cmp.Or(cmp.Compare(len(a.Run), len(b.Run)), cmp.Compare(a.Run, b.Run))
		})
	}
	var holders, waiters []store.Claim
	mine := slices.IndexFunc(pool, isMine)
	for i, c := range pool {
		if c.Held && i != mine {
			holders = append(holders, c)
		}
	}
	for i, c := range pool {
		if i == mine || mine >= 0 && pool[mine].Held {
			break
		}
		if c.Held {
			continue
		}
		if len(overlapping(slices.Concat(holders, waiters), c.Paths)) == 0 {
			holders = append(holders, c)
		} else {
			waiters = append(waiters, c)
		}
	}
	runs := overlapping(slices.Concat(holders, waiters), want.Paths)
	if runs == nil && len(holders) >= max(want.Capacity, 1) {
		for _, c := range holders {
			runs = append(runs, c.Run)
		}
	}
	return runs
}

func overlapping(claims []store.Claim, paths []string) (runs []string) {
	for _, c := range claims {
		if slices.ContainsFunc(c.Paths, func(a string) bool {
			return slices.ContainsFunc(paths, func(b string) bool { return overlap(a, b) })
		}) {
			runs = append(runs, c.Run)
		}
	}
	return runs
}

// claim takes a place if nothing is in the way; else, with queue, it joins the queue.
func (c Coordinator) claim(run string, want spec.Claim, queue bool) (inTheWay []string, err error) {
	err = c.Store.Write(func() error {
		pool, err := c.Store.Claims(want.Pool)
		if err != nil {
			return err
		}
		if inTheWay = blockers(pool, run, want); inTheWay != nil {
			if !queue || slices.ContainsFunc(pool, func(held store.Claim) bool { return held.Run == run }) {
				return nil
			}
		}
		return c.Store.PutClaim(want.Pool, store.Claim{Run: run, Paths: want.Paths, Held: inTheWay == nil})
	})
	return inTheWay, err
}

type claimTaken struct {
	Granted  bool     `json:"granted"`
	Blockers []string `json:"blockers"`
}

// Take takes a place in a pool, if one is free now.
func (c Coordinator) Take(req Asker, with spec.Claim) (claimTaken, error) {
	runs, err := c.claim(req.Run, with, false)
	return claimTaken{runs == nil, append([]string{}, runs...)}, err
}
