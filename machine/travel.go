package machine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// Still calls f while no other process steps or drives a run, which need not exist.
func (r *Runtime) Still(ctx context.Context, run string, f func() error) error {
	return r.still(ctx, run, func(*os.File) error { return f() })
}

func (r *Runtime) still(ctx context.Context, run string, f func(lock *os.File) error) error {
	if err := cmp.Or(core.CheckID(run), r.store.Writable()); err != nil {
		return err
	}
	driver, err := r.locks.Drive(run)
	if err != nil {
		return err
	}
	defer driver.Close()
	lock, err := r.lock(ctx, run)
	if err != nil {
		return err
	}
	defer lock.Close()
	return f(lock)
}

func (r *Runtime) awayFile(run string) string { return filepath.Join(r.Place.State, "away", run) }

func (r *Runtime) away(run string) string {
	remote, _ := os.ReadFile(r.awayFile(run)) // most runs are here
	return string(remote)
}

// SetAway notes that a run has been handed to a remote or, with "", that it has not. Call it within [Runtime.Still].
func (r *Runtime) SetAway(run, remote string) error {
	file := r.awayFile(run)
	if remote == "" {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil || r.away(run) == remote {
		return err
	}
	// It must outlast a power cut, or the run would be free in two places.
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = f.WriteString(remote)
	return cmp.Or(err, f.Sync(), f.Close())
}

func (r *Runtime) checkHere(run string) error {
	if remote := r.away(run); remote != "" {
		return core.Errorf(Refused, fmt.Sprintf("`machine pull %s` takes it back, and `machine status %[1]s --remote` shows where it is", run),
			"run %s has been handed to %s, so it takes no step here", run, remote)
	}
	return nil
}

// Tie says what keeps an unfinished run in this store, in words that follow "it", or gives "".
func (r *Runtime) Tie(s Snapshot) (string, error) {
	if s.Phase == Final {
		return "", nil
	}
	sp, err := r.Pinned(s.Spec)
	if err != nil {
		return "", err
	}
	pools, err := r.store.Pools(s.Run)
	if err != nil {
		return "", err
	}
	children, err := r.store.Runs(store.Filter{Parent: s.Run, Brief: true, Limit: 1})
	draws := func(b *spec.Block) bool {
		return slices.ContainsFunc(b.Do, func(e spec.Effect) bool { return e.Effect == "id.next" })
	}
	switch await := s.View.Await; {
	case s.Parent != "":
		return "is a child of run " + s.Parent, err
	case len(children) > 0:
		return "has started run " + children[0].ID, err
	case len(pools) > 0:
		return fmt.Sprintf("has a claim in the pool %q", pools[0]), err
	case await != nil && len(await.Runs) > 0:
		return "awaits run " + strings.Join(await.Runs, ", "), err
	case slices.ContainsFunc(sp.Blocks(), draws):
		return "draws numbers from a counter", err
	}
	return "", err
}

// An Arrival is a run from another store. The host has replayed its journal.
type Arrival struct {
	Snapshot
	Journal  []json.RawMessage
	Specs    []spec.Source // all that it has pinned
	Decision *Input        // signed at the end of the journal, or nil
	Move     *Input        // the relocation that brings it here, or nil
	// Prepare puts the run's files in place. It is called with the run locked, before anything is stored.
	Prepare func() error
}

// Receive stores a run in place of any of that id. With a decision, it advances the run to its next pause.
func (r *Runtime) Receive(ctx context.Context, in Arrival) (report Report, err error) {
	if home := r.home(); home != "" && home != r.Place.Root {
		return Report{}, core.Errorf(Invalid, "unset MACHINE_STATE", "the store %s belongs to another repository", r.Place.State)
	}
	a := &advance{Runtime: r, Report: Report{Snapshot: in.Snapshot}}
	journal, err := a.extend(ctx, in)
	if err == nil {
		err = r.store.Create()
	}
	if err != nil {
		return Report{}, err
	}
	err = r.still(ctx, in.Run, func(lock *os.File) (err error) {
		if err = in.Prepare(); err == nil {
			err = a.replace(in.Specs, journal)
		}
		if err != nil {
			return err
		}
		a.lock, a.Changed = lock, true
		defer a.release(ctx)
		if in.Decision != nil {
			err = a.proceed(ctx)
		}
		report, err = a.finish(err)
		return err
	})
	return report, err
}

// extend decides on what an arrival adds to its journal. It stores nothing, so a kill never leaves a run with another's paths.
func (a *advance) extend(ctx context.Context, in Arrival) (journal []json.RawMessage, err error) {
	for _, src := range in.Specs {
		if sp, err := a.Reload(src); err != nil {
			return nil, err
		} else if sp.Hash() == in.Spec {
			a.lifecycle = sp
		}
	}
	var inputs []Input
	if in.Decision != nil {
		if _, err := Verify(ctx, a.lifecycle.Approvers, a.lifecycle, in.Snapshot, *in.Decision); err != nil {
			return nil, err
		}
		inputs = append(inputs, *in.Decision)
	}
	if in.Move != nil { // after the decision, whose signature covers the journal so far
		move := a.stamp(*in.Move)
		move.Site, move.Inode, move.Unbegun = in.Move.Site, a.inode(), in.Decision != nil
		inputs = append(inputs, move)
	}
	journal = slices.Clone(in.Journal)
	for _, input := range inputs {
		next, entry, err := Step(a.lifecycle, a.Snapshot, input)
		if err != nil {
			return nil, err
		}
		body, err := entry.Encode()
		if err != nil {
			return nil, err
		}
		a.trace(a.lifecycle, entry)
		a.arrived = a.arrived || arrives(a.Snapshot, entry)
		a.Snapshot, a.last, journal = next, entry, append(journal, body)
		a.Says, a.outcome = append(a.Says, entry.Says...), core.Join(a.outcome, entry.Outcome)
	}
	return journal, nil
}

func (a *advance) replace(specs []spec.Source, journal []json.RawMessage) error {
	row, err := store.RowOf(a.Snapshot)
	if err != nil {
		return err
	}
	crashPoint("before arrival", core.KeyOf(a.Run, a.Seq))
	err = a.store.Write(func() error {
		for _, src := range specs {
			if err := a.pin(src.Hash(), a.specs[src.Hash()]); err != nil {
				return err
			}
		}
		return a.store.Replace(row, journal)
	})
	if err != nil {
		return err
	}
	if a.opts.Kept != nil {
		a.opts.Kept()
	}
	crashPoint("after arrival", core.KeyOf(a.Run, a.Seq))
	return a.SetAway(a.Run, "")
}
