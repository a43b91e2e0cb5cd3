package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/machine/machine/machine"
)

// A Log is a run's journal, as far as it can be read.
type Log struct {
	Run     string            `json:"run"`
	Entries []json.RawMessage `json:"entries"`
	Error   *Failure          `json:"error,omitempty"`
	Decoded []machine.Entry   `json:"-"`
}

// Text cuts long values short.
func (l Log) Text() string {
	var out lines
	for _, e := range l.Decoded {
		out.add("%s", describeEntry(e))
	}
	return out.String()
}

func describeEntry(e machine.Entry) string {
	in := e.Input
	var b strings.Builder
	fmt.Fprintf(&b, "%d %s %s", e.Seq, in.Time.Format(time.RFC3339), in.Kind)
	for _, part := range []string{in.Event, string(in.Data), in.Error} {
		if part != "" {
			b.WriteString(" " + OneLine(part))
		}
	}
	for _, r := range in.Renames {
		fmt.Fprintf(&b, "\n    %s is now %s", r.From, r.To)
	}
	if in.Signature != nil {
		fmt.Fprintf(&b, "\n    signed by %s", in.Signature.Signer)
	}
	for _, m := range e.Moves {
		fmt.Fprintf(&b, "\n    %s -> %s", m.From, m.To)
	}
	if e.Outcome != nil {
		fmt.Fprintf(&b, "\n    %s: %s", e.Outcome.Code, OneLine(e.Outcome.Message))
	}
	if e.Effect != nil {
		fmt.Fprintf(&b, "\n    do %s: %s %s", e.Effect.Name, e.Effect.Effect, OneLine(string(e.Effect.With)))
	}
	return b.String()
}

// An Export is a record that has been written.
type Export struct {
	Run     string `json:"run"`
	File    string `json:"file"`
	Entries int    `json:"entries"`
	Head    string `json:"head"`
}

// Text is one line.
func (e Export) Text() string {
	return fmt.Sprintf("wrote %d entries of %s to %s", e.Entries, e.Run, e.File)
}

// Pruned lists the runs that were removed, or would be, and those that hold saved work.
type Pruned struct {
	Pruned []string  `json:"pruned"`
	Kept   []KeptRun `json:"kept"`
	DryRun bool      `json:"dry_run"`
}

// A KeptRun was not pruned.
type KeptRun struct {
	Run   string   `json:"run"`
	Saved []string `json:"saved"`
	// Problem is why its ref on the remote could not be removed.
	Problem string `json:"problem,omitempty"`
}

// Text ends with the runs that go.
func (p Pruned) Text() string {
	var out lines
	for _, k := range p.Kept {
		if k.Problem != "" {
			out.add("kept %s, until its ref on the remote can go too: %s", k.Run, OneLine(k.Problem))
		} else {
			out.add("kept %s, which holds saved work (--saved deletes it): %s", k.Run, strings.Join(k.Saved, ", "))
		}
	}
	verb := "pruned"
	if p.DryRun {
		verb = "would prune"
	}
	out.add("%s: %s", verb, cmp.Or(strings.Join(p.Pruned, " "), "nothing"))
	return out.String()
}
