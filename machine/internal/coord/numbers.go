package coord

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
)

type numberRange struct {
	Pool            string
	From, To, Count int
}

type numbersTaken struct {
	Granted bool  `json:"granted"`
	Numbers []int `json:"numbers"`
	Free    int   `json:"free"`
}

// Numbers takes numbers from a range.
func (c Coordinator) Numbers(req Asker, with numberRange) (out numbersTaken, err error) {
	err = c.Store.Write(func() error {
		used, err := c.Store.Numbers(with.Pool)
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
				if err := c.Store.PutNumber(with.Pool, n, req.Run, req.Key); err != nil {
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

// Release frees a place, or numbers.
func (c Coordinator) Release(req Asker, with claimHeld) (struct{}, error) {
	return struct{}{}, c.Store.Write(func() error { return c.Store.Release(with.Pool, req.Run, with.Numbers) })
}

type claimGift struct {
	claimHeld
	To string
}

// Give passes numbers to another run.
func (c Coordinator) Give(req Asker, with claimGift) (struct{}, error) {
	return struct{}{}, c.Store.Write(func() error {
		taker, err := c.Store.Run(with.To)
		switch {
		case err != nil:
			return err
		case taker == nil:
			return fmt.Errorf("there is no run %q to give numbers to", with.To)
		case core.Phase(taker.Phase) == core.Final: // it would never free them
			return c.Store.Release(with.Pool, req.Run, with.Numbers)
		}
		return c.Store.GiveNumbers(with.Pool, req.Run, with.To, with.Numbers)
	})
}

type counterArgs struct {
	Counter string
	Above   int
}

type counted struct {
	N int `json:"n"`
}

// Next draws from a counter.
func (c Coordinator) Next(req Asker, with counterArgs) (out counted, err error) {
	err = c.Store.Write(func() error {
		given, err := c.Store.Receipt(req.Key)
		if err != nil || given != "" {
			out.N, _ = strconv.Atoi(given)
			return err
		}
		counter := "id " + with.Counter
		last, err := c.Store.Counter(counter)
		if err != nil {
			return err
		}
		out.N = max(last, with.Above) + 1
		if err := c.Store.RaiseCounter(counter, out.N); err != nil {
			return err
		}
		return c.Store.PutReceipt(store.Receipt{Key: req.Key, Run: req.Run, Value: fmt.Sprint(out.N)})
	})
	return out, err
}
