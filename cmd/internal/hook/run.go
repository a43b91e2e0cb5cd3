package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/wholefile"
	"github.com/machine/machine/machine"
)

// A run is a report, and how it stands to the conversation that the event comes from.
type run struct {
	machine.Report
	repo *repo
	own  bool          // the conversation owns it, or was started to work on it
	dir  func() string // the folder of its latest scope, or ""
}

func (k *hook) newRun(in *repo, report machine.Report) *run {
	r := &run{Report: report, repo: in}
	r.dir = sync.OnceValue(func() string {
		if r.Checkout == "" {
			return ""
		}
		return physical(absolute(r.Dir, r.Checkout))
	})
	if r.Owner == "" {
		r.Owner = r.note().Stepper
	}
	r.own = k.Session != "" && r.Owner == k.Session || r.Run == k.app.Getenv("MACHINE_RUN")
	return r
}

// inWorktree reports whether the run works in a checkout other than the main one.
func (r *run) inWorktree() bool {
	top := r.repo.checkoutOf(r.dir())
	return top != "" && top != r.repo.Place.Root
}

// standing says where the run is, as a sentence without its full stop.
func (r *run) standing() string {
	who := fmt.Sprintf("Run %s (%s)", r.Run, r.Lifecycle)
	if r.Parent != "" {
		who = fmt.Sprintf("Run %s (%s, started by %s)", r.Run, r.Lifecycle, r.Parent)
	}
	if len(r.WaitingFor) > 0 {
		return who + " " + r.Situation() + " until " + view.Clip(strings.Join(r.WaitingFor, ", "), 100) + " moves on"
	}
	return who + " " + r.Situation()
}

// moves names what the agent can do with the run, and what is a person's to do.
func (r *run) moves() string {
	var agents, persons []string
	for _, n := range view.Applicable(r.Report) {
		if strings.HasPrefix(n.Command, "machine step ") {
			agents = append(agents, "`"+n.Command+"`")
		} else {
			persons = append(persons, "`"+n.Command+"`")
		}
	}
	var lines []string
	if persons != nil {
		lines = append(lines, "Ask a person to run "+strings.Join(persons, " or ")+" in their own terminal.")
	}
	switch {
	case agents != nil && persons != nil:
		lines = append(lines, "You may run: "+strings.Join(agents, ", ")+".")
	case agents != nil:
		lines = append(lines, "Next: "+strings.Join(agents, ", ")+".")
	case persons == nil:
		lines = append(lines, "Next: `machine status "+r.Run+"`.")
	}
	return strings.Join(lines, " ")
}

// A note is what hooks remember of a run. It is no part of the journal, and may be lost.
type note struct {
	// Stepper is the conversation last seen to step a run whose harness gives commands no id.
	Stepper string `json:"stepper,omitempty"`
	Stops   tally  `json:"stops,omitzero"`
	Returns tally  `json:"returns,omitzero"`
}

// A tally counts the times that one conversation was sent back.
type tally struct {
	Session  string `json:"session"`
	Blocks   int    `json:"blocks"`
	Released int    `json:"released,omitempty"` // the run's seq when the bound let it go
}

func (r *run) notePath() string { return filepath.Join(r.repo.RunDir(r.Run), "hook.json") }

func (r *run) note() (n note) {
	if text, err := os.ReadFile(r.notePath()); err == nil && json.Unmarshal(text, &n) != nil {
		return note{}
	}
	return n
}

// amend changes the note, and writes it only if it differs.
func (r *run) amend(change func(*note)) error {
	before := r.note()
	after := before
	if change(&after); after == before {
		return nil
	}
	text, _ := json.Marshal(after) // strings and numbers always encode
	return wholefile.Put(r.notePath(), text)
}
