package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/graph"
)

// A landing's record is for publishing. It is the journal replayed without the text of attempts that
// did not land, so it can still be audited step by step. An entry that comes out differently is
// known by the hash of the real one.

const (
	recordEffect = "record"
	withheldText = "[withheld]"
)

// A Landing says what a record for publishing holds. See the effect record.
type Landing struct {
	Commit   string   `json:"commit"`
	Bases    []string `json:"bases"`
	Proofs   []string `json:"proofs"`
	Withhold struct {
		Results    map[string][]string `json:"results"`
		Events     []string            `json:"events"`
		Rejections []string            `json:"rejections"`
	} `json:"withhold"`
}

// proofs keeps the checks that landed: in each state, those of the last attempt on a tree that l names.
// An earlier attempt on the same tree may have been compared with work that did not land.
func (l Landing) proofs(entries []machine.Entry, checks []Evidence) []Evidence {
	attempts, undone := make([]int, len(entries)+1), map[int]bool{} // by the seq of its first entry
	for _, e := range entries {
		if attempts[e.Seq] = e.Seq; e.Input.Kind == machine.Result || e.Input.Kind == machine.Resume {
			attempts[e.Seq] = attempts[e.Seq-1]
		}
		if slices.ContainsFunc(e.Moves, func(m machine.Move) bool { return m.Branch == graph.UndoID(m.To.State) }) {
			undone[attempts[e.Seq]] = true
		}
	}
	checks = slices.DeleteFunc(checks, func(c Evidence) bool {
		return c.Refused || undone[attempts[c.Entry]] || !slices.Contains(l.Proofs, c.Tree) && !slices.Contains(l.Proofs, c.asked.Tree)
	})
	last := map[[2]string]int{}
	for _, c := range checks {
		last[[2]string{c.State, c.Tree}] = attempts[c.Entry]
	}
	return slices.DeleteFunc(checks, func(c Evidence) bool { return attempts[c.Entry] != last[[2]string{c.State, c.Tree}] })
}

// evidence gives the checks that a record must hold. For a landing's, the replay vouches for the list of proofs.
func (rec *Record) evidence(entries []machine.Entry) ([]Evidence, error) {
	checks := checksOf(entries)
	if rec.Format < landingFormat {
		return checks, nil
	}
	var l Landing
	if last := entries[len(entries)-1].Effect; last == nil || last.Effect != recordEffect || json.Unmarshal(last.With, &l) != nil {
		return nil, findingf(len(entries), "", "a landing's record ends where the run asks for it, and this one does not")
	}
	return l.proofs(entries, checks), nil
}

// WriteLanding writes the record of a run that is asking for the effect record. The commit is in the repository at dir.
func WriteLanding(ctx context.Context, r *machine.Runtime, run, dir string, l Landing, w io.Writer) error {
	rec, entries, err := journalOf(r, run)
	if err != nil {
		return err
	}
	rec.Format = landingFormat
	checks, err := rec.evidence(entries)
	if err == nil {
		err = rec.abridge(r, entries, l.inputs(entries, checks))
	}
	if err != nil {
		return err
	}
	p := pack{ids: []string{l.Commit}, without: l.Bases}
	if p.repo, err = git.Open(ctx, dir, nil); err != nil {
		return err
	}
	for _, c := range checks {
		p.ids = append(p.ids, c.objects()...)
	}
	commits, err := p.repo.Commits(ctx, l.Commit, l.Bases...)
	if err != nil {
		return err
	}
	for _, c := range commits {
		rec.Marks = append(rec.Marks, mark(c))
	}
	return encode(ctx, w, rec, []pack{p})
}

// inputs gives those of the entries, without what is to be withheld.
func (l Landing) inputs(entries []machine.Entry, proofs []Evidence) []machine.Input {
	// Text that has landed is no secret, wherever else it stands.
	var kept []json.RawMessage
	for i, e := range entries {
		if e.Input.Kind == machine.Result && l.keeps(entries[i-1].Effect.Effect, e, proofs) {
			kept = append(kept, data.Canonical(entries[i-1].Effect.With), data.Canonical(e.Input.Data))
		}
	}
	landed := func(text string) bool {
		quoted := data.Canonical(data.String(strings.TrimSpace(text)))
		return slices.ContainsFunc(kept, func(value json.RawMessage) bool { return bytes.Contains(value, quoted[1:len(quoted)-1]) })
	}
	inputs := make([]machine.Input, len(entries))
	for i, e := range entries {
		in, paths := e.Input, []string(nil)
		switch in.Kind {
		case machine.Start, machine.Event:
			paths = l.Withhold.Events
		case machine.Reject:
			paths = l.Withhold.Rejections
		case machine.Result:
			if asked := entries[i-1].Effect; !l.keeps(asked.Effect, e, proofs) {
				paths = slices.Concat(l.Withhold.Results[asked.Effect], l.Withhold.Results[asked.Name])
			}
		}
		for _, path := range paths {
			in.Data = blank(in.Data, strings.Split(path, "."), landed)
		}
		if in.Error != "" {
			in.Error = withheldText
		}
		inputs[i] = in
	}
	return inputs
}

// keeps reports whether a result is about what landed.
func (l Landing) keeps(effect string, result machine.Entry, proofs []Evidence) bool {
	if effect == checkEffect {
		return slices.ContainsFunc(proofs, func(c Evidence) bool { return c.Entry == result.Seq })
	}
	field := func(key string) string { return data.Text(data.Lookup(result.Input.Data, key)) }
	return field("commit") == l.Commit || slices.Contains(l.Proofs, field("tree"))
}

// blank replaces the text at a path. Where there is none, the bytes stay as they are.
func blank(value json.RawMessage, path []string, spare func(string) bool) json.RawMessage {
	var text string
	var items []json.RawMessage
	isText := json.Unmarshal(value, &text) == nil
	switch {
	case isText && len(path) == 0 && !spare(text):
		return data.String(withheldText)
	case isText && len(path) > 0 && json.Valid([]byte(text)):
		if changed := string(blank([]byte(text), path, spare)); changed != text {
			return data.String(changed)
		}
	case json.Unmarshal(value, &items) == nil:
		changed := make([]json.RawMessage, len(items))
		for i, item := range items {
			changed[i] = blank(item, path, spare)
		}
		if !slices.EqualFunc(items, changed, data.Equal) {
			return data.List(changed)
		}
	case len(path) > 0:
		if object, err := data.Parse(value); err == nil && object.Get(path[0]) != nil {
			if changed := blank(object.Get(path[0]), path[1:], spare); !bytes.Equal(changed, object.Get(path[0])) {
				return object.With(path[0], changed).JSON()
			}
		}
	}
	return value
}

// abridge replaces the entries by what the spec makes of other inputs. It must take the same steps.
func (rec *Record) abridge(r *machine.Runtime, entries []machine.Entry, inputs []machine.Input) (err error) {
	if slices.EqualFunc(entries, inputs, func(e machine.Entry, in machine.Input) bool {
		return bytes.Equal(e.Input.Data, in.Data) && e.Input.Error == in.Error
	}) {
		return nil
	}
	var sp *spec.Spec
	var run machine.Snapshot
	rec.Withheld = map[int]string{}
	for i, e := range entries {
		if e.Spec != "" {
			if sp, err = r.Pinned(e.Spec); err != nil {
				return err
			}
		}
		var again machine.Entry
		e.Input = inputs[i]
		if run, again, err = machine.Replay(sp, run, e); err != nil {
			return fmt.Errorf("entry %d needs text that is to be withheld: %w", e.Seq, err)
		} else if !slices.Equal(again.Moves, e.Moves) || again.Phase != e.Phase {
			return fmt.Errorf("entry %d leads elsewhere without the text that is to be withheld", e.Seq)
		}
		encoded, err := again.Encode()
		if err != nil {
			return err
		}
		if run.Head = machine.HashEntry(rec.Entries[i]); !bytes.Equal(encoded, rec.Entries[i]) {
			rec.Entries[i], rec.Withheld[e.Seq] = encoded, run.Head
		}
	}
	return nil
}
