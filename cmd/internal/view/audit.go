package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/machine/machine/effects/audit"
	"github.com/machine/machine/machine"
)

// An Audit is what a sound record shows.
type Audit struct{ *audit.Report }

// Text says what was shown, and what was not.
func (r Audit) Text() string {
	var out lines
	run := machine.Snapshot{Lifecycle: r.Lifecycle, Phase: r.Phase, Seq: r.Entries}
	run.Run, run.Node.State = r.Run, r.State
	if r.Phase == machine.Running { // as that of a landing does
		out.add("ok: %s (%s): the record ends in %s, seq %d", r.Run, r.Lifecycle, r.State, r.Entries)
	} else {
		out.add("ok: %s", Heading(run))
	}
	out.add("every step follows the spec %s at commit %.12s", r.Source, r.Trusted)
	if r.Release != "" {
		out.add("its built-in files are those of the release %s", r.Release)
	}
	if r.SettingsFrom != "" {
		out.add("its settings are those that %s hands on at that commit", r.SettingsFrom)
	}
	if len(r.Withheld) > 0 {
		out.add("text of attempts that did not land is withheld in %d of its entries", len(r.Withheld))
	}
	for _, c := range r.Checks {
		if c.Refused {
			continue
		}
		how := "as recorded"
		if c.Rerun {
			how = "and did so again"
		}
		out.add("entry %d: `%s` %s on tree %.12s in %s, %s", c.Entry, OneLine(c.Command), OneLine(c.Outcome), c.Tree, c.State, how)
	}
	for _, d := range r.Decisions {
		signed := "signed by " + cmp.Or(d.Signer, "nobody")
		if d.Unchecked {
			signed = "with a signature on withheld text"
		}
		out.add("entry %d: %s at %s, %s, %s", d.Entry, d.Kind, d.State, d.Time.Format(time.RFC3339), signed)
	}
	if r.Approved != nil {
		out.add("the approval of %s was for tree %.12s", r.Approved.State, r.Approved.Tree)
	}
	hidden, _ := slices.BinarySearch(r.Withheld, r.SignedThrough)
	switch {
	case r.SignedThrough == 0:
		out.add("no entry is signed, so anyone could have written this record")
	case hidden > 0:
		out.add("the last signature covers its question, its tree, and entries %d to %d of %d", r.Withheld[hidden-1]+1, r.SignedThrough, r.Entries)
	case r.SignedThrough == r.Entries:
		out.add("signatures cover all %d entries", r.Entries)
	default:
		out.add("signatures cover entries 1 to %d of %d; anyone could have written the rest", r.SignedThrough, r.Entries)
	}
	return out.String()
}

// A Finding is a record that fails.
type Finding struct {
	Run   string   `json:"run"`
	Entry int      `json:"entry,omitempty"`
	Error *Failure `json:"error"`
}

// Text is empty, as the error says it all.
func (Finding) Text() string { return "" }
