package audit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// chain decodes a record's entries, each of which must follow from the one before.
func chain(rec *Record) ([]machine.Entry, error) {
	entries, head := make([]machine.Entry, len(rec.Entries)), ""
	if len(rec.Withheld) > 0 && rec.Format < landingFormat {
		return nil, findingf(0, "", "only a landing's record may withhold anything")
	}
	for i, raw := range rec.Entries {
		e, dec := &entries[i], json.NewDecoder(bytes.NewReader(raw))
		dec.DisallowUnknownFields()
		switch err := dec.Decode(e); {
		case err != nil:
			return nil, findingf(i+1, "", "it cannot be read: %v", err)
		case e.Seq != i+1:
			return nil, findingf(i+1, "", "it is missing or out of order: entry %d stands in its place", e.Seq)
		case i == 0 && (e.Prev != "" || e.Spec == "" || e.Input.Origin == nil || e.Input.Origin.Run != rec.Run):
			return nil, findingf(1, "", "it is not the start of run %s", rec.Run)
		case e.Prev != head:
			return nil, findingf(i, "", "it is not the entry whose hash entry %d holds, so one of them has been altered", i+1)
		}
		if i > 0 && e.Revision < entries[i-1].Revision {
			return nil, findingf(i+1, "", "it claims older rules than the entry before it")
		}
		head = rec.hash(i + 1)
	}
	if head != rec.Head || len(entries) == 0 {
		return nil, findingf(len(entries), "", "the record's head is not the hash of its last entry, so that has been altered or later ones are missing")
	}
	return entries, nil
}

// A replay is a run part of the way through its record.
type replay struct {
	*auditor
	rec       *Record
	entries   []machine.Entry
	approvers []string

	spec     *spec.Spec
	pin      machine.Entry // the entry that pinned it
	run      machine.Snapshot
	unsigned int // the first decision that lacks a signature, since the last signed migration
	report   Report

	// unproved holds, by gate, why a signature on withheld text fails. A later approval there that holds clears it.
	unproved map[string]error
}

// anyGate is the key in unproved for a rejection, which lets nothing through.
const anyGate = ""

// replay takes every decision of the record again, and checks its specs and signatures.
func (a *auditor) replay(ctx context.Context, rec *Record) (*replay, error) {
	entries, err := chain(rec)
	if err != nil {
		return nil, err
	}
	var last machine.Entry
	for _, e := range entries {
		if e.Spec != "" {
			last = e
		}
	}
	r := &replay{auditor: a, rec: rec, entries: entries, unproved: map[string]error{},
		report: Report{Run: rec.Run, Entries: len(entries), Source: a.address(last), Decisions: []Decision{}, Withheld: slices.Sorted(maps.Keys(rec.Withheld))}}
	if r.report.Checks, err = rec.evidence(entries); err != nil {
		return nil, err
	}
	var held holding
	if held, r.approvers, err = r.trust(ctx, last); err != nil {
		return nil, err
	}
	r.report.Trusted, r.report.SettingsFrom, r.report.Release = held.commit, held.giver, held.release.Name
	for _, e := range entries {
		if err := r.step(ctx, e); err != nil {
			return nil, err
		}
	}
	for _, gate := range slices.Sorted(maps.Keys(r.unproved)) {
		return nil, r.unproved[gate]
	}
	if r.unsigned > 0 && len(r.approvers) > 0 {
		return nil, findingf(r.unsigned, "", "it is not signed, and %s has approvers", a.Trust[0])
	}
	r.report.Lifecycle, r.report.State, r.report.Phase = r.run.Lifecycle, r.run.Node.State, r.run.Phase
	return r, nil
}

func (r *replay) step(ctx context.Context, e machine.Entry) error {
	kind, left := e.Input.Kind, r.pin
	if kind == machine.Start || kind == machine.Migrate {
		src := r.rec.source(e.Spec)
		if src == nil {
			return findingf(e.Seq, "", "the record does not hold the spec that it pins")
		}
		var err error
		if r.spec, err = r.load(*src); err != nil {
			return findingf(e.Seq, "", "the spec that it pins does not load: %v", err)
		}
		r.pin = e
	} else if r.spec == nil {
		return findingf(e.Seq, "", "it comes before the run's start")
	}
	if kind == machine.Result && r.entries[e.Seq-2].Effect == nil {
		return findingf(e.Seq, "", "it is a result, but the entry before it asks for no effect")
	}
	next, again, err := machine.Replay(r.spec, r.run, e)
	if err == nil && kind == machine.Migrate {
		err = machine.CheckHistory(r.meaning(e), r.run, r.entries[:e.Seq-1])
	}
	if err != nil {
		return findingf(e.Seq, "", "the spec turns this %s down: %v", kind, err)
	}
	if difference := differ(e, again); difference != "" {
		return findingf(e.Seq, "", "%s", difference)
	}
	if kind == machine.Approve || kind == machine.Reject || kind == machine.Migrate {
		if err := r.decision(ctx, e, left); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(e.Moves, func(m machine.Move) bool { return m.Branch == spec.ApproveID(r.run.Node.State) }) {
		var bound binding
		if json.Unmarshal(r.run.Bound, &bound) == nil && bound.Tree != "" {
			r.report.Approved, r.report.bound = &Approval{r.run.Node.State, bound.Tree}, bound
		}
	}
	r.run = next
	r.run.Head = r.rec.hash(e.Seq) // the wording may have changed since
	return nil
}

// meaning is the pinned spec as the release that wrote e took it.
func (r *replay) meaning(e machine.Entry) *spec.Spec {
	if e.Revision == 0 {
		return r.spec.Lenient()
	}
	return r.spec
}

// decision checks what a person did, under the spec that pin pinned.
func (r *replay) decision(ctx context.Context, e, pin machine.Entry) error {
	d := Decision{Entry: e.Seq, Kind: e.Input.Kind, State: r.run.Node.State, Time: e.Input.Time}
	if e.Input.Signature != nil && len(r.approvers) > 0 {
		signers, err := machine.Verify(ctx, r.approvers, r.spec, r.run, e.Input)
		if err != nil && machine.CodeOf(err) == machine.Refused {
			err = findingf(e.Seq, "this entry or an earlier one has been altered, or "+r.Trust[0]+" does not list the key", "%v", err)
			if withheld := r.report.Withheld; len(withheld) == 0 || withheld[0] > e.Seq || d.Kind == machine.Migrate {
				return err
			}
			if d.Kind == machine.Reject {
				r.unproved[anyGate] = err
			} else {
				r.unproved[d.State] = err
			}
			d.Unchecked = true
			r.report.Decisions = append(r.report.Decisions, d)
			return nil
		} else if err != nil {
			return err
		}
		if d.Signer = e.Input.Signature.Signer; !slices.Contains(signers, d.Signer) {
			return findingf(e.Seq, "", "it names %s as its signer, but the key is that of %s", d.Signer, signers[0])
		}
		if r.report.SignedThrough = e.Seq; d.Kind == machine.Approve {
			delete(r.unproved, d.State)
			delete(r.unproved, anyGate)
		}
	}
	r.report.Decisions = append(r.report.Decisions, d)
	switch {
	case d.Signer == "":
		r.unsigned = cmp.Or(r.unsigned, e.Seq)
	case d.Kind == machine.Migrate: // the approver saw the old spec, and took on what was done under it
		r.unsigned = 0
	}
	if d.Kind != machine.Migrate || d.Signer != "" {
		return nil
	}
	held, err := r.holder(ctx, pin)
	if err == nil && held.commit == "" {
		return findingf(pin.Seq, "add a --trust for a commit that has that spec",
			"the spec that it pins is not a trusted one, and no approver signed the migration from it in entry %d", e.Seq)
	}
	return err
}

// differ compares what was decided. Messages are left out, as their wording is the program's.
func differ(recorded, replayed machine.Entry) string {
	a, b := decided(recorded), decided(replayed)
	for i := range a {
		if a[i].value != b[i].value {
			return fmt.Sprintf("it records %s as %.300s, but the spec gives %.300s", a[i].name, cmp.Or(a[i].value, "none"), cmp.Or(b[i].value, "none"))
		}
	}
	return ""
}

type aspect struct{ name, value string }

func decided(e machine.Entry) []aspect {
	var moves []string
	for _, m := range e.Moves {
		to := m.To.String()
		if m.Stays {
			to += ", staying"
		}
		moves = append(moves, fmt.Sprintf("%s -> %s (%s)", m.From, to, m.Branch))
	}
	var effect []byte
	if e.Effect != nil {
		intent := *e.Effect
		intent.With = data.Canonical(intent.With)
		effect, _ = json.Marshal(intent) // it was decoded or encoded before
	}
	return []aspect{
		{"the moves", strings.Join(moves, "; ")},
		{"the state", e.State},
		{"the phase", string(e.Phase)},
		{"the effect", string(effect)},
		{"the outcome", string(cmp.Or(e.Outcome, &machine.Error{}).Code)},
		{"the branch that turned it down", e.Stop},
		{"the pinned spec", e.Spec},
	}
}
