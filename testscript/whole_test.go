package testscript

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// compareWithWhole takes every decision of a scenario's runs again, with the whole spec in place of its slices.
func compareWithWhole(work string) error {
	specs := wholeSpecs{}
	return filepath.WalkDir(work, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() != "machine.db" {
			return nil
		}
		r, err := machine.Open(machine.Place{State: filepath.Dir(path)}, machine.Options{})
		if err != nil {
			return nil // some scenarios are about a store that is damaged
		}
		defer r.Close()
		reports, _, _ := r.Runs(machine.Filter{})
		for _, report := range reports {
			// The first release's runs have no slices.
			if r.CheckJournal(report.Run) == nil && report.Revision > 0 {
				if err := specs.replay(r, report.Run); err != nil {
					return fmt.Errorf("run %s: %w", report.Run, err)
				}
			}
		}
		return nil
	})
}

// wholeSpecs holds those of one scenario, by hash. A spec grows as it is evaluated, so all of them would fill the memory.
type wholeSpecs map[string]*spec.Spec

func (specs wholeSpecs) get(r *machine.Runtime, hash string) (*spec.Spec, error) {
	if sp := specs[hash]; sp != nil {
		return sp, nil
	}
	sliced, err := r.Pinned(hash)
	if err != nil {
		return nil, err
	}
	compiled, err := sliced.Compiled()
	if err != nil || data.Lookup(compiled, "slicing") == nil {
		return nil, fmt.Errorf("the compiled spec has no slicing: %v", err)
	}
	fields, _ := data.Parse(compiled)
	specs[hash], err = spec.Restore(sliced.Source, fields.With("slicing", []byte("{}")).JSON())
	return specs[hash], err
}

// A slice keeps the lines of its source, but not the columns.
var column = regexp.MustCompile(`(\.cue:\d+):\d+`)

func (specs wholeSpecs) replay(r *machine.Runtime, run string) error {
	entries, err := r.Entries(run)
	if err != nil {
		return err
	}
	var sp *spec.Spec
	var s machine.Snapshot
	for i, e := range entries {
		// A record that cannot be made only earns a line of output, which no scenario would miss.
		if problem := data.Text(data.Lookup(e.Input.Data, "problem")); problem != "" && i > 0 && entries[i-1].Effect != nil && entries[i-1].Effect.Effect == "record" {
			return fmt.Errorf("entry %d: the landing has no record: %s", e.Seq, problem)
		}
		if e.Spec != "" {
			if sp, err = specs.get(r, e.Spec); err != nil {
				return err
			}
		}
		s.Head = e.Prev
		var again machine.Entry
		if s, again, err = machine.Replay(sp, s, e); err != nil {
			return fmt.Errorf("entry %d: evaluated whole, it is turned down: %w", e.Seq, err)
		}
		if err := same(e, again); err != nil {
			return fmt.Errorf("entry %d: %w", e.Seq, err)
		}
		// A built-in's broken summary is only a warning too.
		if strings.HasPrefix(s.View.Warning, "builtin/") {
			return fmt.Errorf("entry %d: %s", e.Seq, s.View.Warning)
		}
	}
	stored, _ := r.Status(run)
	if s.Head = stored.Head; s.Phase == machine.Running {
		s.Phase = stored.Phase
	}
	return same(stored.Snapshot, s)
}

func same[T machine.Entry | machine.Snapshot](sliced, whole T) error {
	text := func(v T) []byte {
		encoded, _ := json.Marshal(v)
		return column.ReplaceAll(encoded, []byte("$1"))
	}
	if !data.Equal(text(sliced), text(whole)) {
		return fmt.Errorf("slices gave\n%.3000s\nand the whole spec\n%.3000s", text(sliced), text(whole))
	}
	return nil
}
