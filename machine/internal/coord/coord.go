// Package coord is what runs of one store know of each other: claims, counters, queries and waits.
package coord

import (
	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/lock"
	"github.com/machine/machine/machine/internal/store"
)

// A Coordinator answers for one store.
type Coordinator struct {
	Store *store.Store
	Locks lock.Folder
}

// An Asker is the effect that a request comes from.
type Asker struct {
	Run string
	Key string // the same on every retry
	// These are applied to what it learns of other runs, which may not have followed a move.
	Home    string
	Renamed []core.Rename
}
