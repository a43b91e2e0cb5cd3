// Package graph is the structure of a lifecycle: its states, the edges between them, its rules and
// their prover. It knows no CUE.
package graph

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Graph is the structure of a lifecycle: all that does not depend on a run.
type Graph struct {
	Name      string          `json:"name"`
	Doc       string          `json:"doc,omitempty"`
	Initial   string          `json:"initial"`
	Input     Args            `json:"input"`
	Settings  json.RawMessage `json:"settings"`
	States    []*State        `json:"states"`
	On        []*Block        `json:"on,omitempty"` // events of every unfinished state
	Rules     []Rule          `json:"rules,omitempty"`
	Approvers []string        `json:"approvers,omitempty"` // OpenSSH allowed-signers lines
	Format    *Format         `json:"format,omitempty"`
	Summary   bool            `json:"summary,omitempty"`
	Drives    bool            `json:"drives,omitempty"` // it has a drive field
	Hooks     bool            `json:"hooks,omitempty"`
	Show      []string        `json:"show,omitempty"`
	Terse     bool            `json:"terse,omitempty"`
	HasChange bool            `json:"change,omitempty"`
	Notify    string          `json:"notify,omitempty"` // a shell line, run on arrival at a gate

	byName map[string]*State
	table  func() *Table
}

// Kind says what a state does once it is entered.
type Kind string

const (
	Waiting   Kind = "waiting"
	Awaiting  Kind = "awaiting"
	Automatic Kind = "automatic"
	Final     Kind = "final"
)

// A State is one state of a lifecycle.
type State struct {
	Name string   `json:"name"`
	Doc  string   `json:"doc,omitempty"`
	Pos  string   `json:"pos"`
	Kind Kind     `json:"kind"`
	Gate *Gate    `json:"gate,omitempty"`
	Body *Block   `json:"body,omitempty"` // of an automatic or awaiting state
	On   []*Block `json:"on,omitempty"`
	Off  []string `json:"off,omitempty"` // lifecycle-wide events that are turned off here
	// Shows lists which of instruct, brief, scope, may_stop and returns the state has.
	Shows []string `json:"shows,omitempty"`
}

// A Gate stands in front of a state until a person decides.
type Gate struct {
	Pos    string   `json:"pos"`
	Args   *Args    `json:"args,omitempty"` // what approve takes
	Bind   *Bind    `json:"bind,omitempty"`
	Brief  bool     `json:"brief,omitempty"`  // it has one
	Review []string `json:"review,omitempty"` // which of review and approving it has
	Reject *Block   `json:"reject"`
	On     []*Block `json:"on,omitempty"`
	Off    []string `json:"off,omitempty"`
}

// A Bind is the effect whose result an approval is tied to.
type Bind struct {
	Effect string   `json:"effect"`
	Fields []string `json:"fields"` // the parts of the result that are compared
}

// Args names the keys that a command takes.
type Args struct {
	Required []string `json:"required,omitempty"`
	Optional []string `json:"optional,omitempty"`
}

// A Block is effects followed by branches: an event's handler or a state's body.
type Block struct {
	Path  []string `json:"path"` // where it stands in the spec
	Pos   string   `json:"pos"`
	Event string   `json:"event,omitempty"`
	Doc   string   `json:"doc,omitempty"`
	Args  *Args    `json:"args,omitempty"`
	Do    []Effect `json:"do,omitempty"` // in the order in which they run
	Next  []Branch `json:"next"`
	// Then holds, by an effect's name, the branches that are tried as soon as it has ended.
	Then  map[string][]Branch `json:"then,omitempty"`
	Fail  string              `json:"fail,omitempty"`
	Fixed bool                `json:"fixed,omitempty"` // just a state's name: nothing to evaluate

	Guarded bool `json:"guarded,omitempty"` // the event is offered only if its when holds
	Never   bool `json:"never,omitempty"`   // that when is the literal false
	Derived bool `json:"derived,omitempty"` // a required key may get a default from run data

	Tentative bool `json:"tentative,omitempty"` // a refusal takes the run back to the gate
	Last      bool `json:"last,omitempty"`      // it is listed after the other events
}

// An Effect is one entry of a block's do.
type Effect struct {
	Name    string `json:"name"`
	Effect  string `json:"effect"`
	Guarded bool   `json:"guarded,omitempty"`
	Once    bool   `json:"once,omitempty"`
}

// A Branch is one entry of a block's next, or of an effect's then.
type Branch struct {
	Pos     string `json:"pos"`
	To      string `json:"to,omitempty"`
	Guarded bool   `json:"guarded,omitempty"`
	Refuses bool   `json:"refuses,omitempty"`
	Stops   bool   `json:"stops,omitempty"` // it turns the command down
}

// BranchID names the i-th branch of the block's next within its lifecycle.
func (b *Block) BranchID(i int) string { return b.ID("", i) }

// ID names the i-th branch of an effect's then or, with no effect, of next.
func (b *Block) ID(effect string, i int) string {
	list := ".next["
	if effect != "" {
		list = ".do." + effect + ".then["
	}
	return strings.Join(b.Path, ".") + list + strconv.Itoa(i) + "]"
}

// Branches yields every branch of the block with its ID, in the order in which they are tried.
func (b *Block) Branches() iter.Seq2[string, Branch] {
	return func(yield func(string, Branch) bool) {
		for _, e := range b.Do {
			for i, br := range b.Then[e.Name] {
				if !yield(b.ID(e.Name, i), br) {
					return
				}
			}
		}
		for i, br := range b.Next {
			if !yield(b.BranchID(i), br) {
				return
			}
		}
	}
}

// FailID names the block's route for errors.
func (b *Block) FailID() string { return strings.Join(b.Path, ".") + ".fail" }

// State returns the named state, or nil.
func (g *Graph) State(name string) *State { return g.byName[name] }

// Link makes g ready for use once its fields are filled in. A lenient graph takes its rules as the
// first release did: any way out of a state passes it.
func Link(g *Graph, lenient bool) {
	g.byName = make(map[string]*State, len(g.States))
	for _, s := range g.States {
		g.byName[s.Name] = s
	}
	g.Rules = slices.Clone(g.Rules)
	for i, r := range g.Rules {
		g.Rules[i].working = slices.DeleteFunc(slices.Clone(r.Via), func(name string) bool {
			s := g.State(name)
			return lenient || s == nil || name == r.To || s.Body == nil || s.Kind == Awaiting && len(s.Body.Do) == 0
		})
	}
	linked := *g
	g.table = sync.OnceValue(func() *Table { return newTable(&linked) })
}

// Blocks lists every block of the lifecycle.
func (g *Graph) Blocks() []*Block {
	blocks := slices.Clone(g.On)
	for _, s := range g.States {
		if s.Gate != nil {
			blocks = append(append(blocks, s.Gate.Reject), s.Gate.On...)
		}
		if s.Body != nil {
			blocks = append(blocks, s.Body)
		}
		blocks = append(blocks, s.On...)
	}
	return blocks
}

// A Format is the layout of a lifecycle's return. Spec.CheckReturn applies its schema.
type Format struct {
	Fence     string   `json:"fence,omitempty"`
	MaxTokens int      `json:"max_tokens,omitempty"`
	Shorten   string   `json:"shorten,omitempty"`
	Key       string   `json:"key"`
	Order     []string `json:"order,omitempty"`
	Outcomes  []string `json:"outcomes"`
}
