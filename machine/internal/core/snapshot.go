package core

import (
	"encoding/json"
	"time"

	"github.com/machine/machine/spec"
)

// A Phase says what a run is waiting for.
type Phase string

const (
	Waiting     Phase = "waiting"     // an event
	Awaiting    Phase = "awaiting"    // other runs, or a claim
	AtGate      Phase = "gate"        // a person
	Running     Phase = "running"     // an effect's result
	Interrupted Phase = "interrupted" // a bare step, after a crash or an error
	Final       Phase = "final"
)

// An Origin is what is fixed about a run when it starts.
type Origin struct {
	Run    string `json:"run"`
	Dir    string `json:"dir"`
	Parent string `json:"parent,omitempty"`
	// Inherited is the settings that the parent gave.
	Inherited json.RawMessage `json:"inherited,omitempty"`
}

// A Snapshot is all that a run's journal adds up to. The zero Snapshot is a run that has not started.
type Snapshot struct {
	Origin
	Site      Site      `json:"site,omitzero"`
	Renamed   []Rename  `json:"renamed,omitempty"` // the folders that it has left, and where each is now
	Lifecycle string    `json:"lifecycle"`
	Revision  int       `json:"revision,omitempty"` // of the entry that pinned the spec, whose meaning that keeps
	Spec      string    `json:"spec"`               // the hash of the pinned source
	Source    string    `json:"source,omitempty"`   // where that was read: a name or a path
	Signed    bool      `json:"signed,omitempty"`   // it has approvers, so decisions need a signature
	Owner     string    `json:"owner,omitempty"`
	Started   time.Time `json:"started"`
	Updated   time.Time `json:"updated"`
	Seq       int       `json:"seq"`  // the number of journal entries
	Head      string    `json:"head"` // the hash of the last one

	Node  spec.Node       `json:"node"`
	Phase Phase           `json:"phase"`
	Input json.RawMessage `json:"input"`
	Vars  json.RawMessage `json:"vars"`

	View     spec.View `json:"view"`
	Offers   []Offer   `json:"offers,omitempty"`
	Checkout string    `json:"checkout,omitempty"` // the dir of the latest scope
	Refusal  string    `json:"refusal,omitempty"`  // what the latest command was refused for
	Routed   string    `json:"routed,omitempty"`   // the error that fail routed here

	Bound    json.RawMessage `json:"bound,omitempty"`    // the result of the gate's bind on arrival
	Approved json.RawMessage `json:"approved,omitempty"` // the data of the approval that let the run in
	Approval *Approval       `json:"approval,omitempty"`
	Fallback *Fallback       `json:"fallback,omitempty"`
	Work     *Work           `json:"work,omitempty"`
	Settled  bool            `json:"settled,omitempty"` // it has paused at least once
}

// An Approval is a gate that a run has passed, and not waited for anyone since.
type Approval struct {
	State string          `json:"state"`
	Bound json.RawMessage `json:"bound,omitempty"`
}

// An Offer is an event or a decision that a run accepts where it is.
type Offer struct {
	Event string `json:"event"`
	Doc   string `json:"doc,omitempty"`
	spec.Args
}

// Work is what a running or interrupted run is in the middle of.
type Work struct {
	Task   Task            `json:"task"`
	Event  string          `json:"event,omitempty"`  // whose handler runs; empty for the state's own body
	Index  int             `json:"index,omitempty"`  // of the block's next effect
	Ended  string          `json:"ended,omitempty"`  // the effect whose then is yet to be tried
	Locals []spec.Local    `json:"locals,omitempty"` // data, and the results so far
	Data   json.RawMessage `json:"data,omitempty"`   // of an approval that waits for its bind
	Intent *Intent         `json:"intent,omitempty"`
	Error  string          `json:"error,omitempty"` // why it stopped
	Under  *Work           `json:"under,omitempty"` // interrupted work, back if this handler stays put
}

// A Task is a kind of [Work].
type Task string

const (
	Arriving  Task = "arrive"  // binding a gate, or showing a state
	Approving Task = "approve" // binding a gate again
	Rejecting Task = "reject"
	Executing Task = "execute" // a handler or a state's body
)

// An Intent is an effect that is about to run.
type Intent struct {
	Name   string          `json:"name"`
	Effect string          `json:"effect"`
	With   json.RawMessage `json:"with"`
	Key    string          `json:"key"`
	Time   time.Time       `json:"time"`
	Once   bool            `json:"once,omitempty"`
}

// NeedsConsent reports whether the run stopped in an effect that only a person may repeat.
func (s Snapshot) NeedsConsent() bool {
	return s.Work != nil && s.Work.Intent != nil && s.Work.Intent.Once
}

// Facts is what the spec's expressions see of the run.
func (s Snapshot) Facts() spec.Facts { return s.facts("") }

func (s Snapshot) facts(caller string) spec.Facts {
	run, _ := json.Marshal(struct { // strings and a number always encode
		ID     string `json:"id"`
		Dir    string `json:"dir"`
		Main   string `json:"main,omitempty"`
		State  string `json:"state"`
		Phase  Phase  `json:"phase"`
		Now    string `json:"now"`
		Unix   int64  `json:"unix"`
		Parent string `json:"parent,omitempty"`
		Owner  string `json:"owner,omitempty"`
		Caller string `json:"caller,omitempty"`
		Error  string `json:"error,omitempty"`
	}{s.Run, s.Dir, s.Site.Main, s.Node.State, s.Phase, s.Updated.Format(time.RFC3339), s.Updated.Unix(), s.Parent, s.Owner, caller, s.Routed})
	f := spec.Facts{Input: s.Input, Vars: s.Vars, Run: run}
	if s.Bound != nil {
		f.Locals = append(f.Locals, spec.Local{Path: s.path("gate", "bind", "out"), Value: s.Bound})
	}
	if s.Approved != nil {
		f.Locals = append(f.Locals, spec.Local{Path: s.path("gate", "data"), Value: s.Approved})
	}
	return f
}

// path is a place in the current state's declaration.
func (s Snapshot) path(more ...string) []string {
	return append([]string{"states", s.Node.State}, more...)
}

// Situation says where the run is, in words that follow its name.
func (s Snapshot) Situation() string {
	switch s.Phase {
	case AtGate:
		return "waits for a person at the gate of " + s.Node.State
	case Final:
		return "has ended in " + s.Node.State
	case Interrupted:
		return "was interrupted in " + s.Node.State
	}
	return "is in " + s.Node.State
}
