package machine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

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
func (r *Runtime) claim(run string, want spec.Claim, queue bool) (inTheWay []string, err error) {
	err = r.store.Write(func() error {
		pool, err := r.store.Claims(want.Pool)
		if err != nil {
			return err
		}
		if inTheWay = blockers(pool, run, want); inTheWay != nil {
			if !queue || slices.ContainsFunc(pool, func(c store.Claim) bool { return c.Run == run }) {
				return nil
			}
		}
		return r.store.PutClaim(want.Pool, store.Claim{Run: run, Paths: want.Paths, Held: inTheWay == nil})
	})
	return inTheWay, err
}

type claimTaken struct {
	Granted  bool     `json:"granted"`
	Blockers []string `json:"blockers"`
}

func (r *Runtime) claimTake(_ context.Context, req Request, with spec.Claim) (claimTaken, error) {
	runs, err := r.claim(req.Run, with, false)
	return claimTaken{runs == nil, append([]string{}, runs...)}, err
}

type numberRange struct {
	Pool            string
	From, To, Count int
}

type numbersTaken struct {
	Granted bool  `json:"granted"`
	Numbers []int `json:"numbers"`
	Free    int   `json:"free"`
}

func (r *Runtime) claimNumbers(_ context.Context, req Request, with numberRange) (out numbersTaken, err error) {
	err = r.store.Write(func() error {
		used, err := r.store.Numbers(with.Pool)
		if err != nil {
			return err
		}
		out = numbersTaken{Numbers: []int{}, Free: max(with.To-with.From+1, 0)}
		for n, key := range used {
			if key != req.Key && with.From <= n && n <= with.To {
				out.Free--
			}
		}
		if out.Granted = out.Free >= with.Count; !out.Granted {
			return nil
		}
		// A retry gets the numbers of its first try.
		for n, key := range used {
			if key == req.Key {
				out.Numbers = append(out.Numbers, n)
			}
		}
		slices.Sort(out.Numbers)
		for n := with.From; len(out.Numbers) < with.Count; n++ {
			if used[n] == "" {
				if err := r.store.PutNumber(with.Pool, n, req.Run, req.Key); err != nil {
					return err
				}
				out.Numbers = append(out.Numbers, n)
			}
		}
		return nil
	})
	return out, err
}

type claimHeld struct {
	Pool    string
	Numbers []int
}

func (r *Runtime) claimRelease(_ context.Context, req Request, with claimHeld) (struct{}, error) {
	return struct{}{}, r.store.Write(func() error { return r.store.Release(with.Pool, req.Run, with.Numbers) })
}

type claimGift struct {
	claimHeld
	To string
}

func (r *Runtime) claimGive(_ context.Context, req Request, with claimGift) (struct{}, error) {
	return struct{}{}, r.store.Write(func() error {
		taker, err := r.store.Run(with.To)
		switch {
		case err != nil:
			return err
		case taker == nil:
			return fmt.Errorf("there is no run %q to give numbers to", with.To)
		case Phase(taker.Phase) == Final: // it would never free them
			return r.store.Release(with.Pool, req.Run, with.Numbers)
		}
		return r.store.GiveNumbers(with.Pool, req.Run, with.To, with.Numbers)
	})
}

type counterArgs struct {
	Counter string
	Above   int
}

type counted struct {
	N int `json:"n"`
}

func (r *Runtime) idNext(_ context.Context, req Request, with counterArgs) (out counted, err error) {
	err = r.store.Write(func() error {
		given, err := r.store.Receipt(req.Key)
		if err != nil || given != "" {
			out.N, _ = strconv.Atoi(given)
			return err
		}
		counter := "id " + with.Counter
		last, err := r.store.Counter(counter)
		if err != nil {
			return err
		}
		out.N = max(last, with.Above) + 1
		if err := r.store.RaiseCounter(counter, out.N); err != nil {
			return err
		}
		return r.store.PutReceipt(store.Receipt{Key: req.Key, Run: req.Run, Value: fmt.Sprint(out.N)})
	})
	return out, err
}
