// Package audit writes the record of a run, and checks one against a git commit that is trusted.
package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// The versions of a record's layout.
const (
	format        = 1
	landingFormat = 2 // adds Withheld and Marks, and its packs leave out what did not land or was there before
)

// A Record is all that is needed to check a run away from its store. Nothing in it is trusted.
type Record struct {
	Format  int               `json:"machine_record"`
	Program string            `json:"program"` // the version that wrote it
	Run     string            `json:"run"`
	Head    string            `json:"head"` // the hash of the last entry
	Entries []json.RawMessage `json:"entries"`
	Specs   []spec.Source     `json:"specs"`
	// Withheld gives the hash of each entry that stands here without some of its text.
	Withheld map[int]string `json:"withheld,omitempty"`
	// Marks only help to find the record of a commit that was rebased.
	Marks []string `json:"marks,omitempty"`
	Packs [][]byte `json:"packs,omitempty"` // the trees that checks ran on, a git pack for each repository

	packFiles []string // packs that were taken out of it
}

// hash is that of the entry seq, as the journal has it.
func (rec *Record) hash(seq int) string {
	if hash := rec.Withheld[seq]; hash != "" {
		return hash
	}
	return machine.HashEntry(rec.Entries[seq-1])
}

// Export gathers the record of a run, finished or not. It holds the trees in memory, as [Write] does not.
func Export(ctx context.Context, r *machine.Runtime, run string) (*Record, error) {
	rec, packs, err := gather(ctx, r, run)
	if err == nil {
		rec.Packs, err = inMemory(ctx, packs)
	}
	return rec, err
}

// gather gives a record without its Packs, and what those are to hold.
func gather(ctx context.Context, r *machine.Runtime, run string) (*Record, []pack, error) {
	rec, entries, err := journalOf(r, run)
	if err != nil {
		return nil, nil, err
	}
	packs, err := findTrees(ctx, r.Place.Dir, entries)
	return rec, packs, err
}

func journalOf(r *machine.Runtime, run string) (*Record, []machine.Entry, error) {
	journal, err := r.Journal(run)
	if err != nil {
		return nil, nil, err
	}
	rec := &Record{Format: format, Run: run, Entries: journal}
	if info, ok := debug.ReadBuildInfo(); ok {
		rec.Program = info.Main.Version
	}
	entries := make([]machine.Entry, len(journal))
	for i, raw := range journal {
		if err := json.Unmarshal(raw, &entries[i]); err != nil {
			return nil, nil, fmt.Errorf("run %s is damaged: entry %d cannot be read: %w", run, i+1, err)
		}
		rec.Head = machine.HashEntry(raw)
		if hash := entries[i].Spec; hash != "" && rec.source(hash) == nil {
			sp, err := r.Pinned(hash)
			if err != nil {
				return nil, nil, err
			}
			rec.Specs = append(rec.Specs, sp.Source)
		}
	}
	return rec, entries, nil
}

func (rec *Record) source(hash string) *spec.Source {
	for i, src := range rec.Specs {
		if src.Hash() == hash {
			return &rec.Specs[i]
		}
	}
	return nil
}

// Read decodes a record, even if a tool has laid its JSON out anew.
func Read(file []byte) (*Record, error) {
	text, err := document.Text(file)
	var rec Record
	if err == nil {
		err = json.Unmarshal([]byte(text), &rec)
	}
	switch {
	case rec.Format > landingFormat:
		return nil, &machine.Error{Code: machine.Invalid, Hint: "upgrade machine",
			Message: fmt.Sprintf("the record has format %d, and this program knows only up to %d", rec.Format, landingFormat)}
	case err != nil:
		return nil, notWhole(err)
	case rec.Format < 1:
		return nil, &machine.Error{Code: machine.Invalid, Message: "this is not a record", Hint: exportHint}
	}
	for i, raw := range rec.Entries {
		// Encoding takes out the white space, and escapes as the journal does.
		if rec.Entries[i], err = json.Marshal(raw); err != nil {
			return nil, err
		}
	}
	return &rec, nil
}

const exportHint = "`machine log RUN --export FILE` writes one"

func notWhole(why error) error {
	return &machine.Error{Code: machine.Invalid, Message: "this is not a whole record: " + why.Error(), Hint: exportHint}
}
