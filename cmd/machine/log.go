package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/machine/machine/machine"
)

type logCmd struct {
	ID     string `arg:"" name:"run" help:"The run's id."`
	Export string `placeholder:"FILE" help:"Write a record for audit, with the specs and the trees that checks ran on; - is stdout."`
}

func (logCmd) Help() string {
	return `The text form cuts long values short. With --json each entry is whole, with the output of its commands.

Example:

	machine log T1
	machine log T1 --export T1.record`
}

func (c logCmd) Run(a *app) error {
	r, err := a.runtime()
	if err != nil {
		return err
	}
	if c.Export != "" {
		return a.export(r, c.ID, c.Export)
	}
	if a.json {
		entries, err := r.Journal(c.ID)
		if err == nil {
			a.printJSON(struct {
				Run     string            `json:"run"`
				Entries []json.RawMessage `json:"entries"`
			}{c.ID, entries})
		}
		return err
	}
	entries, err := r.Entries(c.ID)
	for _, e := range entries {
		a.say("%s", describeEntry(e))
	}
	return err
}

func describeEntry(e machine.Entry) string {
	in := e.Input
	var b strings.Builder
	fmt.Fprintf(&b, "%d %s %s", e.Seq, in.Time.Format(time.RFC3339), in.Kind)
	for _, part := range []string{in.Event, string(in.Data), in.Error} {
		if part != "" {
			b.WriteString(" " + oneLine(part))
		}
	}
	if in.Signature != nil {
		fmt.Fprintf(&b, "\n    signed by %s", in.Signature.Signer)
	}
	for _, m := range e.Moves {
		fmt.Fprintf(&b, "\n    %s -> %s", m.From, m.To)
	}
	if e.Outcome != nil {
		fmt.Fprintf(&b, "\n    %s: %s", e.Outcome.Code, oneLine(e.Outcome.Message))
	}
	if e.Effect != nil {
		fmt.Fprintf(&b, "\n    do %s: %s %s", e.Effect.Name, e.Effect.Effect, oneLine(string(e.Effect.With)))
	}
	return b.String()
}

func oneLine(text string) string {
	const most = 160
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}
