package app

import (
	"sync"
	"time"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

// reopenAfter bounds how long a watch can miss what writes nothing: a stepper that is killed, or a store that is replaced.
const reopenAfter = 5 * time.Second

// A Watch keeps the inbox up to date, and reads the runs only when one may have changed. It is safe for concurrent use.
type Watch struct {
	app     App
	mu      sync.Mutex
	runtime *machine.Runtime
	opened  time.Time
	stamp   int
	inbox   *view.Inbox
}

// Watch must be closed.
func (a App) Watch() *Watch { return &Watch{app: a} }

// Inbox gives the same pointer for as long as it has not read the runs again.
func (w *Watch) Inbox() (*view.Inbox, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stamp == 0 || time.Since(w.opened) > reopenAfter {
		if err := w.reopen(); err != nil {
			return nil, err
		}
	}
	stamp, err := w.runtime.Stamp()
	if err != nil {
		return nil, err
	} else if stamp != 0 && stamp == w.stamp {
		return w.inbox, nil
	}
	reports, damaged, err := w.runtime.Runs(machine.Filter{})
	if err != nil {
		return nil, err
	}
	w.stamp, w.inbox = stamp, &view.Inbox{Rows: make([]view.Row, len(reports)), Damaged: damaged}
	for i, report := range reports {
		w.inbox.Rows[i] = view.NewRun(report, nil).Row()
	}
	return w.inbox, nil
}

func (w *Watch) reopen() error {
	w.Close()
	place, err := w.app.place()
	if err == nil {
		w.runtime, err = w.app.open(place, "")
	}
	w.opened = time.Now()
	return err
}

// Close must not be called while Inbox is.
func (w *Watch) Close() {
	if w.runtime != nil {
		w.runtime.Close() // it has written nothing
	}
	w.runtime, w.stamp = nil, 0
}
