package core

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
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
	Relocate  InputKind = "relocate"  // the repository has been moved or copied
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
	// Intent is the key of the intent that a result answers. If it is given, it must be the one that is due.
	Intent string `json:"intent,omitempty"`
	// Site says where the run lives. It counts only while the run has none.
	Site *Site `json:"site,omitempty"`
	// Renames lists the folders that a relocation is about.
	Renames []Rename `json:"renames,omitempty"`
	// Inode is what a relocation gives the run's Site.
	Inode uint64 `json:"inode,omitempty,string"`
	// Unbegun says that a relocation comes before the effect that is due, which then runs in the new place.
	Unbegun bool `json:"unbegun,omitempty"`

	Signature *Signature `json:"signature,omitempty"` // of a person's decision
}

// An Entry is one record of a journal: an input, and what was decided on it.
type Entry struct {
	Seq   int    `json:"seq"`
	Prev  string `json:"prev,omitempty"` // the hash of the entry before
	Spec  string `json:"spec,omitempty"` // the hash of the source pinned from here on
	Input Input  `json:"input"`
	// Revision is that of the rules by which it was decided. The first release wrote none.
	Revision int `json:"revision,omitempty"`

	Moves   []Move   `json:"moves,omitempty"`
	Stop    string   `json:"stop,omitempty"` // the branch that turned the command down
	Says    []string `json:"says,omitempty"`
	Outcome *Error   `json:"outcome,omitempty"` // a refusal or a fault that was recorded
	Effect  *Intent  `json:"effect,omitempty"`  // to be run once this entry is stored
	State   string   `json:"state"`
	Phase   Phase    `json:"phase"`
}

// Revision goes up when [Step] starts to decide something differently.
const Revision = 1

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

// Edges gives moves as the edges that they took.
func Edges(moves []Move) []spec.Edge {
	edges := make([]spec.Edge, len(moves))
	for i, m := range moves {
		edges[i] = spec.Edge{ID: m.Branch, From: m.From, To: m.To, Stays: m.Stays}
	}
	return edges
}

// CheckJournal reports the first of some encoded entries that is not the one which s rests on.
func CheckJournal(s Snapshot, journal []json.RawMessage) error {
	head := ""
	for i, encoded := range journal {
		var e struct {
			Seq  int
			Prev string
		}
		switch err := json.Unmarshal(encoded, &e); {
		case err != nil:
			return fmt.Errorf("entry %d cannot be read: %w", i+1, err)
		case e.Seq != i+1:
			return fmt.Errorf("entry %d is missing", i+1)
		case e.Prev != head:
			return fmt.Errorf("entry %d is not the one whose hash entry %d holds", i, i+1)
		}
		if head = HashEntry(encoded); e.Seq == s.Seq && head != s.Head {
			return fmt.Errorf("entry %d is not the one whose hash the run holds", e.Seq)
		}
	}
	if len(journal) < s.Seq {
		return fmt.Errorf("entry %d is missing", len(journal)+1)
	}
	return nil
}
