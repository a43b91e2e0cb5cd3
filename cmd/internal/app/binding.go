package app

import (
	"encoding/json"

	"github.com/machine/machine/machine"
)

// A binding is the files that a gate was tied to on arrival. It is empty if that was tied to something else.
type binding struct{ Dir, Base, Tree string }

// lastBinding is that of the latest arrival at a gate that has one.
func lastBinding(entries []machine.Entry) (b binding) {
	for i := len(entries) - 1; i > 0; i-- {
		due, e := entries[i-1].Effect, entries[i]
		if due == nil || due.Name != "bind" || e.Input.Kind != machine.Result || e.Phase != machine.AtGate ||
			e.Outcome != nil && e.Outcome.Code == machine.Stale {
			continue
		}
		json.Unmarshal(due.With, &b) // what is not there stays empty
		b.Tree = ""
		json.Unmarshal(e.Input.Data, &b)
		break
	}
	return b
}

// reviewedTree is the last that a person rejected, or that they passed at the gate of state before it changed.
func reviewedTree(entries []machine.Entry, state string) string {
	for i := len(entries) - 1; i > 0; i-- {
		kind, at := entries[i].Input.Kind, entries[i-1]
		if at.Phase != machine.AtGate || kind != machine.Reject && (kind != machine.Approve || at.State != state) {
			continue
		}
		if tree := lastBinding(entries[:i]).Tree; kind == machine.Reject || tree != lastBinding(entries).Tree {
			return tree
		}
	}
	return ""
}

// entriesOf gives the journal as far as a report reaches, though the run may have moved on.
func entriesOf(r *machine.Runtime, report machine.Report) ([]machine.Entry, error) {
	entries, err := r.Entries(report.Run)
	return entries[:min(len(entries), report.Seq)], err
}
