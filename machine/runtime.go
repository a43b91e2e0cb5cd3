package machine

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/machine/machine/machine/internal/coord"
	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/lock"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// Options is what a [Runtime] takes from its host.
type Options struct {
	Handlers        map[string]Handler
	Effects         spec.Effects     // the schemas of those handlers that are the host's own
	Now             func() time.Time // default time.Now
	Caller          string           // the conversation that gives the commands, if known
	CallerVariables []string         // the environment variables that Caller may come from
	Progress        io.Writer        // a terminal, or nil
	// Trace, if set, is told of every branch taken.
	Trace func(lifecycle, branch string)
	// Kept, if set, is told of every entry that is stored.
	Kept func()
	// Notify, if set, is given the spec's notify line when a command has brought a run to a gate, and unlocked it.
	Notify func(ctx context.Context, line string, at Snapshot)
	// Queued, if set, is told when a run has its place in the queue for a turn, and which runs are in front.
	Queued func(run string, ahead []string)
	// Checkpoint, if set, is called when the intent of an effect marked once is stored, and an error keeps the effect from running.
	// It is called again when the result is, unless that ends the run.
	Checkpoint func(ctx context.Context, r *Runtime, run string) error
}

// A Runtime steps the runs of one store. It is not safe for concurrent use,
// but any number of runtimes and processes may share a store.
type Runtime struct {
	Place  Place
	opts   Options
	store  *store.Store
	locks  lock.Folder
	specs  map[string]*spec.Spec // by hash
	depth  int                   // of effects that step other runs
	queues map[string]bool       // in which the command in hand has a place

	unchecked []string // the specs that were loaded only as pinned ones are
}

// Open prepares to use the store of p. Nothing is created until a run is.
func Open(p Place, opts Options) (*Runtime, error) {
	for name := range opts.Effects {
		if opts.Handlers[name] == nil {
			return nil, core.Errorf(Invalid, "", "effect %q has a schema, but no handler", name)
		}
	}
	go learnTypes()
	db, err := store.Open(p.State)
	if err != nil {
		return nil, err
	}
	r := &Runtime{Place: p, opts: opts, store: db, locks: lock.Folder(filepath.Join(p.State, "locks")), specs: map[string]*spec.Spec{}, queues: map[string]bool{}}
	r.opts.Handlers = r.storeHandlers()
	maps.Copy(r.opts.Handlers, opts.Handlers)
	if opts.Now == nil {
		r.opts.Now = time.Now
	}
	return r, nil
}

// learnTypes has encoding/json reflect on our types while the store opens.
var learnTypes = sync.OnceFunc(func() {
	json.Marshal(struct {
		S Snapshot
		G spec.Graph
		E Entry
	}{})
})

// Close releases the store.
func (r *Runtime) Close() error { return r.store.Close() }

// Handlers returns the effects that r can run: its host's and its own.
func (r *Runtime) Handlers() map[string]Handler { return maps.Clone(r.opts.Handlers) }

// A Report is where a command left a run. With an error, Run is empty if there is no run to show.
type Report struct {
	Snapshot
	Changed    bool   // the command has added to the journal
	Outdated   bool   // the spec has changed since the run pinned it; only Status looks
	MovedFrom  string // where the repository was, if the run has yet to follow it
	Stranded   error  // why the run cannot follow its repository, and so may have no effect here
	Away       string // the remote that the run has been handed to; it takes no step here
	Says       []string
	WaitingFor []string // the runs that an awaiting run waits for
	Ended      []string // those of them that have ended, if that is enough and the run has yet to go on
	// Seen is the run before the command, if the same conversation had last stepped it.
	Seen Snapshot
}

// RunDir is the folder in which effects keep a run's files.
func (r *Runtime) RunDir(run string) string { return filepath.Join(r.Place.State, "runs", run) }

// Reserve keeps a second driver away from a run until the file, and every
// inherited copy of it, is closed. It hinders no step.
func (r *Runtime) Reserve(run string) (*os.File, error) { return r.locks.Drive(run) }

func (r *Runtime) lock(ctx context.Context, run string) (*os.File, error) {
	if err := r.store.Writable(); err != nil {
		return nil, err
	}
	return r.locks.Step(ctx, run)
}

func (r *Runtime) coordinator() coord.Coordinator {
	return coord.Coordinator{Store: r.store, Locks: r.locks}
}
