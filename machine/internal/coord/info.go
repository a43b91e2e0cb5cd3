package coord

import (
	"encoding/json"
	"time"

	"github.com/machine/machine/machine/internal/core"
)

// A RunInfo is a run as other runs see it.
type RunInfo struct {
	ID          string          `json:"id"`
	Lifecycle   string          `json:"lifecycle"`
	State       string          `json:"state"`
	Phase       core.Phase      `json:"phase"`
	Started     string          `json:"started"`
	Updated     string          `json:"updated"`
	UpdatedUnix int64           `json:"updated_unix"`
	Parent      string          `json:"parent,omitempty"`
	Owner       string          `json:"owner,omitempty"`
	Args        json.RawMessage `json:"args,omitempty"`
	Summary     json.RawMessage `json:"summary,omitempty"`
	Returns     json.RawMessage `json:"returns,omitempty"`
	Refusal     string          `json:"refusal,omitempty"`
	Invalid     bool            `json:"invalid,omitempty"`
}

// InfoOf describes s.
func InfoOf(s core.Snapshot) RunInfo {
	return RunInfo{ID: s.Run, Lifecycle: s.Lifecycle, State: s.Node.State, Phase: s.Phase,
		Started: s.Started.Format(time.RFC3339), Updated: s.Updated.Format(time.RFC3339), UpdatedUnix: s.Updated.Unix(),
		Parent: s.Parent, Owner: s.Owner, Args: s.Input, Summary: s.View.Summary, Returns: s.View.Returns}
}
