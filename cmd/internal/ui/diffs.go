package ui

import (
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/effects/review"
)

const keptDiffs = 100

// diffs are the comparisons that pages were last given. A page can ask for no other file.
type diffs struct {
	mu     sync.Mutex
	newest []*review.Comparison
}

func (d *diffs) keep(c *review.Comparison) {
	d.mu.Lock()
	defer d.mu.Unlock()
	others := slices.DeleteFunc(d.newest, func(old *review.Comparison) bool { return old.From == c.From && old.To == c.To })
	d.newest = slices.Insert(others[:min(len(others), keptDiffs-1)], 0, c)
}

func (d *diffs) find(from, to string) *review.Comparison {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, c := range d.newest {
		if c.From == from && c.To == to {
			return c
		}
	}
	return nil
}

func (d *diffs) patch(r *http.Request) (review.Patch, error) {
	c := d.find(r.FormValue("from"), r.FormValue("to"))
	i, err := strconv.Atoi(r.FormValue("file"))
	if c == nil || err != nil || i < 0 || i >= len(c.Files) {
		return review.Patch{}, app.Invalid("this file is of no diff that is open; load the page again")
	}
	return c.Patch(r.Context(), i)
}
