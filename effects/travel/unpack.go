package travel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/effects/internal/atomicfile"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

const setupTimeout = 30 * time.Minute

// An unpacker brings one run into this clone.
type unpacker struct {
	*Remote
	*Verified
	overrule bool // a copy here that has gone another way may be set aside
	resumed  bool // an earlier pull took the run, and was cut short
	move     *machine.Input
	work     spec.Change // as it will be here
	top      string      // of its checkout here, or ""
	known    bool        // the store has a copy of the run
	notes    []string
}

// unpack makes the run one of this store, and carries out any decision that it holds.
// It calls take once nothing is known to be in the way, before it changes anything.
func (u *unpacker) unpack(ctx context.Context, take func() error) (machine.Report, error) {
	v := u.Verified
	if err := u.place(); err != nil {
		return machine.Report{}, err
	}
	arrival := machine.Arrival{Snapshot: v.Replayed.Snapshot, Journal: v.record.Entries, Move: u.move, Decision: v.Decision,
		Prepare: func() error { return asError(machine.Refused, u.prepare(ctx, take)) }}
	for _, src := range v.record.Specs {
		hash := src.Hash()
		if slices.ContainsFunc(v.Replayed.Entries, func(e machine.Entry) bool { return e.Spec == hash }) {
			arrival.Specs = append(arrival.Specs, src)
		}
	}
	var dropped error
	if v.Decision != nil {
		if err := v.checkDecision(ctx, *v.Decision); err != nil && machine.CodeOf(err) == machine.Fault {
			return machine.Report{}, err
		} else if err != nil {
			arrival.Decision, dropped = nil, machine.Errorf(machine.Refused, "", "the %s that came with run %s is dropped: %v", v.Decision.Kind, v.Run, err)
		}
	}
	report, err := u.Runtime.Receive(ctx, arrival)
	report.Says = append(u.notes, report.Says...)
	return report, cmp.Or(err, dropped)
}

func (u *unpacker) note(format string, args ...any) {
	u.notes = append(u.notes, fmt.Sprintf(format, args...))
}

// place works out what becomes of the run's folders.
func (u *unpacker) place() (err error) {
	s, old, main := u.Replayed.Snapshot, u.from.Checkout.Dir, u.git.Root
	move := machine.Input{Kind: machine.Relocate, Time: s.Updated}
	if s.Site == (machine.Site{}) { // a run of the first release
		move.Site = &machine.Site{Main: u.from.Main, Home: u.from.Main}
	}
	former := cmp.Or(s.Site.Main, u.from.Main)
	move.Renames = []machine.Rename{{From: former, To: main}}
	if !machine.Within(former, s.Dir) && !machine.Within(old, s.Dir) {
		move.Renames = append(move.Renames, machine.Rename{From: s.Dir, To: main})
	}
	linked := old != "" && old != former
	if u.top = main; linked && former == main {
		u.top = old
	} else if linked {
		u.top = filepath.Join(main+".worktrees", filepath.Base(old))
	}
	// A spec may derive the worktree's path from the main checkout, or keep it as data. A trial shows which.
	trial := move
	if linked {
		trial.Renames = append(slices.Clone(move.Renames), machine.Rename{From: old, To: u.top})
	}
	moved, _, err := machine.Step(u.Replayed.Pinned, s, trial)
	if err == nil {
		u.work, err = whereabouts(u.Replayed.Pinned, moved)
	}
	if err != nil {
		return err
	}
	if linked {
		top := strings.TrimSuffix(u.work.Dir, strings.TrimPrefix(u.Verified.work.Dir, old))
		u.top, move.Renames = git.Real(top), append(move.Renames, machine.Rename{From: old, To: top})
	}
	if old == "" {
		u.top = ""
	}
	if slices.ContainsFunc(move.Renames, func(r machine.Rename) bool { return r.From != r.To }) {
		u.move = &move
	}
	return nil
}

func (u *unpacker) prepare(ctx context.Context, take func() error) error {
	diverged, err := u.compareJournals()
	if err == nil {
		err = u.checkUpstream(ctx)
	}
	if err != nil {
		return err
	}
	lay, err := u.planCheckout(ctx, diverged != nil)
	if err == nil {
		err = take()
	}
	if err == nil && diverged != nil {
		err = u.keepJournal(diverged)
	}
	if err == nil {
		err = u.git.SetRefs(ctx, git.RunFolder(u.Run), u.from.Refs)
	}
	if err == nil {
		err = u.unpackFiles(ctx)
	}
	if err != nil {
		return err
	}
	bare, err := lay()
	if err == nil {
		err = u.remember(ctx, u.Parcel, laid)
	}
	if err == nil && (bare || u.resumed) && u.work.Setup != "" && u.Phase != machine.Final {
		err = u.setUp(ctx)
	}
	return err
}

// compareJournals gives that of the copy here, if it has steps which the remote's lacks.
func (u *unpacker) compareJournals() ([]json.RawMessage, error) {
	own, err := u.Runtime.Journal(u.Run)
	if machine.CodeOf(err) == machine.Invalid {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	theirs := u.record.Entries
	same := func(i int) bool { return i < min(len(own), len(theirs)) && string(own[i]) == string(theirs[i]) }
	switch u.known = true; {
	case !same(0):
		return nil, machine.Errorf(machine.Refused, "end it and `machine prune "+u.Run+"`, or pull in another clone", "this clone has another run %s of its own", u.Run)
	case same(len(own) - 1), u.resumed && same(len(theirs)-1) && u.addsOnArrival(own[len(theirs):]):
		return nil, nil
	case !u.overrule:
		return nil, machine.Errorf(machine.Refused, "`machine pull "+u.Run+" --take` sets them aside", "run %s has taken steps here that the one on %s has not", u.Run, u.Name)
	}
	return own, nil
}

// addsOnArrival reports whether some entries are only those that unpacking the run adds, and so will add again.
func (u *unpacker) addsOnArrival(entries []json.RawMessage) bool {
	return !slices.ContainsFunc(entries, func(raw json.RawMessage) bool {
		var e machine.Entry
		json.Unmarshal(raw, &e) // one that cannot be read is of neither kind
		return e.Input.Kind != machine.Relocate && (u.Decision == nil || !reflect.DeepEqual(e.Input.Signature, u.Decision.Signature))
	})
}

func (u *unpacker) keepJournal(journal []json.RawMessage) error {
	text, err := json.MarshalIndent(journal, "", "\t")
	if err != nil {
		return err
	}
	file := filepath.Join(u.Runtime.RunDir(u.Run), "leftovers", fmt.Sprintf("journal-%.12s.json", machine.HashEntry(journal[len(journal)-1])))
	u.note("the journal that it had here is saved as %s", file)
	return atomicfile.Change{ID: "journal"}.Replace(file, text) // it is about to be the only copy
}

// onRemote gives the remote's name for a branch that work builds on, or "" if that is of another remote.
func (t *Remote) onRemote(upstream string) string {
	if branch := strings.TrimPrefix(upstream, t.git.Tracking("")); !git.IsRemote(branch) {
		return branch
	}
	return ""
}

// checkUpstream makes sure that this clone's branch is not simply behind, which a landing would take for a rewritten one.
func (u *unpacker) checkUpstream(ctx context.Context) error {
	upstream, branch := u.work.Upstream, u.onRemote(u.work.Upstream)
	if branch == "" || !git.IsID(u.work.Base) || u.Phase == machine.Final {
		return nil
	}
	tip, absent := u.git.Tip(ctx, upstream)
	if absent == nil {
		if has, _ := u.git.Holds(ctx, tip, u.work.Base); has {
			return nil
		}
	}
	theirs, err := u.git.FetchBranch(ctx, branch)
	if err != nil || theirs == "" || git.IsRemote(upstream) {
		return err
	} else if absent != nil {
		u.note("made the branch %s from %s/%[1]s", branch, u.Name)
		return u.git.Keep(ctx, git.BranchRef(branch), theirs)
	}
	if has, _ := u.git.Holds(ctx, theirs, u.work.Base); has {
		return machine.Errorf(machine.Refused, "bring it up to date, as `git pull` does", "run %s builds on a commit of %s/%s that %[3]s here lacks", u.Run, u.Name, branch)
	}
	return nil
}

func (u *unpacker) unpackFiles(ctx context.Context) error {
	var paths, ids []string
	for name, id := range u.files {
		paths, ids = append(paths, filepath.Join(u.Runtime.RunDir(u.Run), name)), append(ids, id)
	}
	texts, err := u.git.Texts(ctx, ids...)
	for i := 0; i < len(texts) && err == nil; i++ {
		if err = os.MkdirAll(filepath.Dir(paths[i]), 0o777); err == nil {
			err = os.WriteFile(paths[i], []byte(texts[i]), 0o666)
		}
	}
	return err
}

// setUp makes what git ignores. If that fails the run is still here, and the worker is told.
func (u *unpacker) setUp(ctx context.Context) error {
	output := &proc.Capture{Limit: 4000}
	result, err := proc.Run(ctx, proc.Command{Argv: proc.Shell(u.work.Setup), Dir: u.work.Dir, Env: []string{"MACHINE_RUN=" + u.Run},
		Timeout: setupTimeout, Stdout: output, Stderr: output})
	if err == nil && result.Exit != 0 {
		u.note("warning: setup exits %d; put that right, and run it again in %s: %s\n%s", result.Exit, u.work.Dir, u.work.Setup, output.Brief())
	}
	return err
}
