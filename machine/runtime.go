package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// maxEffects bounds the effects of one command.
const maxEffects = 2000

// Options is what a [Runtime] takes from its host.
type Options struct {
	Handlers        map[string]Handler
	Now             func() time.Time // default time.Now
	Caller          string           // the conversation that gives the commands, if known
	CallerVariables []string         // the environment variables that Caller may come from
	Progress        io.Writer        // a terminal, or nil
	// Trace, if set, is told of every branch taken.
	Trace func(lifecycle, branch string)
	// Kept, if set, is told of every entry that is stored.
	Kept func()
}

// A Runtime steps the runs of one store. It is not safe for concurrent use,
// but any number of runtimes and processes may share a store.
type Runtime struct {
	Place Place
	opts  Options
	store *store.Store
	specs map[string]*spec.Spec // by hash
	depth int                   // of effects that step other runs
}

// Open prepares to use the store of p. Nothing is created until a run is.
func Open(p Place, opts Options) (*Runtime, error) {
	go learnTypes()
	db, err := store.Open(p.State)
	if err != nil {
		return nil, err
	}
	r := &Runtime{Place: p, opts: opts, store: db, specs: map[string]*spec.Spec{}}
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
	Changed    bool // the command has added to the journal
	Outdated   bool // the spec has changed since the run pinned it; only Status looks
	Says       []string
	WaitingFor []string // the runs that an awaiting run waits for
}

// A Command is an input from outside.
type Command struct {
	Run   string
	Input Input  // the runtime fills in Time and Caller
	Seq   *int   // if set, the command holds only while the run is there
	Sign  Signer // of a decision, where the spec has approvers

	receipt *store.Receipt
}

// Send gives a command to a run and advances it to its next pause.
// [Resume] also looks again at what an awaiting run waits for, and leaves any other as it is.
func (r *Runtime) Send(ctx context.Context, c Command) (Report, error) {
	if c.Input.Kind == Migrate {
		return Report{}, errorf(Invalid, "", "a migration needs a spec to move to")
	}
	return r.send(ctx, c, nil)
}

// Try reports whether s would turn in down, even if it were signed. It changes nothing.
func (r *Runtime) Try(s Snapshot, in Input) error {
	sp, err := r.Pinned(s.Spec)
	if err != nil {
		return err
	}
	in.Time, in.Caller = r.opts.Now(), r.opts.Caller
	entry, err := try(sp, s, in)
	if err != nil {
		r.trace(sp, entry)
	}
	return err
}

// send uses sp, if it is given, in place of the run's pinned spec.
func (r *Runtime) send(ctx context.Context, c Command, sp *spec.Spec) (Report, error) {
	if row, err := r.store.Run(c.Run); err != nil || row == nil {
		return r.Status(c.Run)
	}
	lock, err := r.lock(ctx, c.Run)
	if err != nil {
		report, _ := r.Status(c.Run)
		return report, err
	}
	defer lock.Close()
	s, err := r.snapshot(c.Run)
	if err != nil {
		return Report{}, err
	}
	a := &advance{Runtime: r, spec: sp, lock: lock, receipt: c.receipt, Report: Report{Snapshot: s}}
	if c.Seq != nil && *c.Seq != s.Seq {
		return a.finish(errorf(Stale, "", "run %s has moved: it is at seq %d, not %d", s.Run, s.Seq, *c.Seq))
	}
	if sp == nil {
		if a.spec, err = r.Pinned(s.Spec); err != nil {
			return a.finish(err)
		}
	}
	if c.Input.Kind != Resume || s.Work != nil {
		if err := a.obey(ctx, c); err != nil {
			return a.finish(err)
		}
	}
	return a.finish(a.proceed(ctx))
}

// An advance is one command's hold on one run.
type advance struct {
	*Runtime
	Report
	spec    *spec.Spec
	lock    *os.File
	receipt *store.Receipt // stored with the first entry
	last    Entry
	outcome *Error
}

// feed decides on an input and stores the decision.
func (a *advance) feed(in Input) error {
	next, entry, err := a.decide(in)
	if err != nil {
		return err
	}
	return a.keep(next, entry, nil)
}

func (a *advance) decide(in Input) (Snapshot, Entry, error) {
	if in.Signature == nil { // which covers both
		in.Time, in.Caller = a.opts.Now(), a.opts.Caller
	}
	next, entry, err := Step(a.spec, a.Snapshot, in)
	a.trace(a.spec, entry)
	return next, entry, err
}

func (r *Runtime) trace(sp *spec.Spec, entry Entry) {
	if r.opts.Trace == nil {
		return
	}
	for _, m := range entry.Moves {
		r.opts.Trace(sp.Name, m.Branch)
	}
	if entry.Stop != "" {
		r.opts.Trace(sp.Name, entry.Stop)
	}
}

// proceed runs effects and ends waits until the run pauses.
func (a *advance) proceed(ctx context.Context) error {
	for range maxEffects {
		var in Input
		switch {
		case a.Phase == Running:
			crashPoint("before effect", a.last.Effect.Key)
			in = a.perform(ctx, a.last.Effect)
			crashPoint("after effect", a.last.Effect.Key)
			if ctx.Err() != nil && in.Error != "" {
				return fmt.Errorf("interrupted during effect %s", a.last.Effect.Name)
			}
		case a.Phase == Awaiting && a.last.Stop == "":
			out, waitingFor, err := a.look(a.Snapshot, true)
			if a.WaitingFor = waitingFor; err != nil || out == nil || a.View.Await.Pause && a.Changed {
				return err
			}
			in = Input{Kind: Wake, Data: out}
		default:
			return nil
		}
		if err := a.feed(in); err != nil {
			return err
		}
		if a.Run == "" {
			return nil
		}
	}
	return errorf(Fault, "", "state %s seems to be in a loop: %d effects have run with no pause; `machine step %s` runs as many again", a.Node.State, maxEffects, a.Run)
}

func (a *advance) perform(ctx context.Context, intent *Intent) Input {
	var out json.RawMessage
	err := ctx.Err()
	if h := a.opts.Handlers[intent.Effect]; h == nil {
		err = errors.New("this program has no such effect")
	} else if err == nil {
		out, err = h.Run(ctx, Request{
			Run: a.Run, Dir: a.Dir, With: intent.With, Key: intent.Key, Now: intent.Time,
			Retry:    intent.Key != keyOf(a.Run, a.Seq),
			StateDir: a.Place.State, RunDir: a.RunDir(a.Run), Lock: a.lock, Progress: a.opts.Progress,
			CallerVariables: a.opts.CallerVariables,
		})
	}
	if err == nil {
		return Input{Kind: Result, Data: out}
	}
	reason := err.Error()
	if _, gone := os.Stat(a.Dir); gone != nil {
		reason += fmt.Sprintf("; the run was started in %s, which is gone: move it back, or put a symbolic link there", a.Dir)
	}
	return Input{Kind: Result, Error: strings.ToValidUTF8(reason, "\ufffd")}
}

// RunDir is the folder in which effects keep a run's files.
func (r *Runtime) RunDir(run string) string { return filepath.Join(r.Place.State, "runs", run) }

// finish joins the refusals that were journalled with the error that ended the command.
func (a *advance) finish(err error) (Report, error) {
	if a.Phase == Running {
		a.Phase = Interrupted
	}
	if err == nil && a.outcome != nil {
		err = a.outcome
	} else if err != nil && a.last.Seq > 0 {
		code := CodeOf(err)
		if code == Invalid { // that would promise that nothing has changed
			code = Fault
		}
		err = a.outcome.and(&Error{Code: code, Message: err.Error()})
	}
	return a.Report, err
}
