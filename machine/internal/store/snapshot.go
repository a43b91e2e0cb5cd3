package store

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/machine/machine/machine/internal/core"
)

// RowOf is what is stored of a snapshot.
func RowOf(s core.Snapshot) (Run, error) {
	encoded, err := json.Marshal(s)
	return Run{ID: s.Run, Lifecycle: s.Lifecycle, State: s.Node.State, Phase: string(s.Phase), Parent: s.Parent, Owner: s.Owner,
		Spec: s.Spec, Started: s.Started.Unix(), Updated: s.Updated.Unix(), Seq: s.Seq, Snapshot: encoded}, err
}

// Decode is the inverse of [RowOf].
func (row Run) Decode() (core.Snapshot, error) {
	var s core.Snapshot
	if err := json.Unmarshal(row.Snapshot, &s); err != nil || s.Run != row.ID {
		return s, core.Errorf(core.Fault, fmt.Sprintf("`machine log %s` shows what it did, and `machine prune %[1]s` removes it", row.ID),
			"run %s is damaged: its snapshot cannot be read", row.ID)
	}
	return s, nil
}

// Brief gives only what a row has in its columns.
func (row Run) Brief() (core.Snapshot, error) {
	s := core.Snapshot{Origin: core.Origin{Run: row.ID, Parent: row.Parent}, Lifecycle: row.Lifecycle, Owner: row.Owner, Phase: core.Phase(row.Phase),
		Started: time.Unix(row.Started, 0).UTC(), Updated: time.Unix(row.Updated, 0).UTC()}
	s.Node.State = row.State
	return s, nil
}
