package machine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/machine/machine/spec"
)

// An InputKind says what happened to a run.
type InputKind string

const (
	Start     InputKind = "start"
	Event     InputKind = "event"
	Approve   InputKind = "approve"
	Reject    InputKind = "reject"
	Resume    InputKind = "resume"    // take up interrupted work
	Result    InputKind = "result"    // the effect that was asked for has ended
	Wake      InputKind = "wake"      // what the run awaited has come
	Constrain InputKind = "constrain" // the operator limits drive
	Migrate   InputKind = "migrate"   // the run moves to the spec that Step is given
)

// An Input is all that [Step] learns of the world.
type Input struct {
	Kind   InputKind       `json:"kind"`
	Time   time.Time       `json:"time"`
	Caller string          `json:"caller,omitempty"` // the conversation that gave the command
	Origin *Origin         `json:"origin,omitempty"` // of a start
	Source string          `json:"source,omitempty"` // the address of the spec that a start or a migration pins
	Event  string          `json:"event,omitempty"`  // or the phrase of a constraint
	Data   json.RawMessage `json:"data,omitempty"`   // a payload as it was typed, or a result
	Error  string          `json:"error,omitempty"`  // instead of a result

	Signature *Signature `json:"signature,omitempty"` // of a person's decision
}

// An Entry is one record of a journal: an input, and what was decided on it.
type Entry struct {
	Seq   int    `json:"seq"`
	Prev  string `json:"prev,omitempty"` // the hash of the entry before
	Spec  string `json:"spec,omitempty"` // the hash of the source pinned from here on
	Input Input  `json:"input"`

	Moves   []Move   `json:"moves,omitempty"`
	Stop    string   `json:"stop,omitempty"` // the branch that turned the command down
	Says    []string `json:"says,omitempty"`
	Outcome *Error   `json:"outcome,omitempty"` // a refusal or a fault that was recorded
	Effect  *Intent  `json:"effect,omitempty"`  // to be run once this entry is stored
	State   string   `json:"state"`
	Phase   Phase    `json:"phase"`
}

// A Move is an edge that was taken.
type Move struct {
	Branch string    `json:"branch"`
	From   spec.Node `json:"from"`
	To     spec.Node `json:"to"`
	Stays  bool      `json:"stays,omitempty"` // the node is not entered anew
}

// Encode gives the bytes that are stored and hashed.
func (e Entry) Encode() ([]byte, error) { return json.Marshal(e) }

// HashEntry gives the hash of an encoded entry, which the next one holds as Prev.
func HashEntry(encoded []byte) string {
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}
