package guard

import "sync/atomic"

var underWay, finished atomic.Int64

// Evaluating marks work that may evaluate CUE, until done is called. Marks may nest.
func Evaluating() (done func()) {
	underWay.Add(1)
	return func() {
		if underWay.Add(-1) == 0 {
			finished.Add(1)
		}
	}
}

// Evaluations reports whether this process is evaluating, and how often it has finished doing so.
// CUE cannot be cancelled, so a host that wants to limit it watches these, and exits.
func Evaluations() (busy bool, done int64) { return underWay.Load() > 0, finished.Load() }
