package machine

import (
	"encoding/json"
	"fmt"

	"github.com/machine/machine/machine/internal/coord"
	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// Status reports where a run is. It evaluates no CUE and waits for no stepper.
func (r *Runtime) Status(run string) (Report, error) {
	s, err := r.snapshot(run)
	if err != nil {
		return Report{}, err
	}
	report, err := r.report(s)
	report.Outdated = r.outdated(s)
	return report, err
}

func (r *Runtime) report(s Snapshot) (report Report, err error) {
	if s.Phase == Running && !r.locks.Stepped(s.Run) {
		// The stepper may have finished, and not died, since s was read.
		if again, err := r.snapshot(s.Run); err == nil && again.Seq != s.Seq {
			return r.report(again)
		}
		s.Phase = Interrupted
	}
	report.Snapshot, report.MovedFrom, report.Away = s, r.formerHome(s), r.away(s.Run)
	if s.Site == (Site{}) && s.Phase != Final {
		report.Stranded = r.checkAtHome(s, r.home())
	}
	if s.Phase == Awaiting {
		var over json.RawMessage
		if over, report.WaitingFor, err = r.coordinator().Await(s, false); over != nil {
			report.Ended = coord.Ended(over)
		}
	}
	return report, err
}

func (r *Runtime) snapshot(run string) (Snapshot, error) {
	row, err := r.store.Run(run)
	if err != nil {
		return Snapshot{}, err
	}
	if row != nil {
		return row.Decode()
	}
	rows, err := r.store.Runs(store.Filter{Brief: true, Limit: 500})
	if err != nil {
		return Snapshot{}, err
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	hint := spec.Suggest(run, ids)
	if hint == "" {
		hint = "`machine status --all` lists the runs of this repository"
	}
	return Snapshot{}, core.Errorf(Invalid, hint, "there is no run %q", run)
}

// A Filter selects runs. The zero Filter selects all.
type Filter struct {
	Unfinished bool
	Parent     string
	Owner      string
	Limit      int // if set, only so many of the newest
}

// Runs reports on the runs that f selects, newest first, and names those that cannot be read.
func (r *Runtime) Runs(f Filter) (reports []Report, damaged []string, err error) {
	filter := store.Filter{Parent: f.Parent, Owner: f.Owner, Limit: f.Limit}
	if f.Unfinished {
		filter.Finished = new(false)
	}
	rows, err := r.store.Runs(filter)
	for _, row := range rows {
		s, broken := row.Decode()
		if broken != nil {
			damaged = append(damaged, row.ID)
			continue
		}
		report, _ := r.report(s) // a wait that cannot be looked at hides no run
		reports = append(reports, report)
	}
	return reports, damaged, err
}

// Stamp differs from its last value if another runtime has written to the store.
// It stays 0 if there was no store when r was opened.
func (r *Runtime) Stamp() (int, error) { return r.store.Stamp() }

// Journal returns a run's entries as they are stored and hashed, oldest first.
func (r *Runtime) Journal(run string) ([]json.RawMessage, error) {
	entries, err := r.store.Journal(run)
	if err == nil && len(entries) == 0 {
		_, err = r.snapshot(run)
	}
	return entries, err
}

// Entries is [Runtime.Journal], decoded.
func (r *Runtime) Entries(run string) ([]Entry, error) {
	encoded, err := r.Journal(run)
	entries := make([]Entry, len(encoded))
	for i, raw := range encoded {
		if err := json.Unmarshal(raw, &entries[i]); err != nil {
			return nil, fmt.Errorf("run %s is damaged: entry %d cannot be read: %w", run, i+1, err)
		}
	}
	return entries, err
}

// CheckJournal reports an entry of a run's journal that is cut short, missing or altered.
func (r *Runtime) CheckJournal(run string) error {
	s, err := r.snapshot(run)
	if err != nil {
		return err
	}
	return r.checkJournal(s)
}

func (r *Runtime) checkJournal(s Snapshot) error {
	journal, err := r.store.Journal(s.Run)
	if err != nil {
		return err
	}
	if err := core.CheckJournal(s, journal); err != nil {
		return core.Errorf(Fault, fmt.Sprintf("restore the store; or end the run, or remove it with `machine prune %s`", s.Run), "run %s is damaged: %v", s.Run, err)
	}
	return nil
}
