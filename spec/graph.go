package spec

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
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

	byName map[string]*State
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
	// Shows lists which of instruct, scope, may_stop and returns the state has.
	Shows []string `json:"shows,omitempty"`
}

// A Gate stands in front of a state until a person decides.
type Gate struct {
	Pos    string   `json:"pos"`
	Args   *Args    `json:"args,omitempty"` // what approve takes
	Bind   *Bind    `json:"bind,omitempty"`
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
	Fail  string   `json:"fail,omitempty"`
	Fixed bool     `json:"fixed,omitempty"` // just a state's name: nothing to evaluate

	Guarded bool `json:"guarded,omitempty"` // the event is offered only if its when holds
	Derived bool `json:"derived,omitempty"` // a required key may get a default from run data
}

// An Effect is one entry of a block's do.
type Effect struct {
	Name    string `json:"name"`
	Effect  string `json:"effect"`
	Guarded bool   `json:"guarded,omitempty"`
	Once    bool   `json:"once,omitempty"`
}

// A Branch is one entry of a block's next.
type Branch struct {
	Pos     string `json:"pos"`
	To      string `json:"to,omitempty"`
	Guarded bool   `json:"guarded,omitempty"`
	Refuses bool   `json:"refuses,omitempty"`
	Stops   bool   `json:"stops,omitempty"` // it turns the command down
}

// BranchID names the block's i-th branch within its lifecycle.
func (b *Block) BranchID(i int) string {
	return fmt.Sprintf("%s.next[%d]", strings.Join(b.Path, "."), i)
}

// FailID names the block's route for errors.
func (b *Block) FailID() string { return strings.Join(b.Path, ".") + ".fail" }

// State returns the named state, or nil.
func (g *Graph) State(name string) *State { return g.byName[name] }

func (g *Graph) link() {
	g.byName = make(map[string]*State, len(g.States))
	for _, s := range g.States {
		g.byName[s.Name] = s
	}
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

// A Node is a place where a run can be: a state, or the gate in front of one.
type Node struct {
	State string `json:"state"`
	Gate  bool   `json:"gate,omitempty"`
}

func (n Node) String() string {
	if n.Gate {
		return "gate of " + n.State
	}
	return n.State
}

// Entry is where a run that is sent to the named state arrives.
func (g *Graph) Entry(state string) Node {
	s := g.State(state)
	return Node{state, s != nil && s.Gate != nil}
}

// Handlers lists the events that are accepted at n, its own first.
func (g *Graph) Handlers(n Node) []*Block {
	s := g.State(n.State)
	own, off := s.On, s.Off
	if n.Gate {
		own, off = s.Gate.On, slices.Concat(off, s.Gate.Off)
	} else if s.Kind == Final {
		return nil
	}
	all := slices.Clone(own)
	for _, b := range g.On {
		if !slices.Contains(off, b.Event) && !slices.ContainsFunc(own, func(o *Block) bool { return o.Event == b.Event }) {
			all = append(all, b)
		}
	}
	return all
}

// An Edge is one way to leave a node.
type Edge struct {
	ID       string // a BranchID, a FailID or an ApproveID
	From, To Node
	Event    string // empty for an automatic move
	Pos      string
	Stays    bool // a branch with no target: the node is not entered anew
	Fails    bool // taken on an effect's error
}

// ApproveID names the edge through the named state's gate.
func ApproveID(state string) string { return "states." + state + ".gate.approve" }

// Edges lists the ways to leave n. A branch that turns its command down is none.
func (g *Graph) Edges(n Node) []Edge {
	var edges []Edge
	s, blocks := g.State(n.State), g.Handlers(n)
	if n.Gate {
		edges = append(edges, Edge{ID: ApproveID(n.State), From: n, To: Node{State: n.State}, Event: "approve", Pos: s.Gate.Pos})
		blocks = slices.Insert(blocks, 0, s.Gate.Reject)
	} else if s.Body != nil {
		blocks = slices.Insert(blocks, 0, s.Body)
	}
	for _, b := range blocks {
		for i, br := range b.Next {
			e := Edge{ID: b.BranchID(i), From: n, To: n, Event: b.Event, Pos: br.Pos, Stays: br.To == ""}
			if !e.Stays {
				e.To = g.Entry(br.To)
			}
			if !br.Stops {
				edges = append(edges, e)
			}
		}
		if b.Fail != "" {
			edges = append(edges, Edge{ID: b.FailID(), From: n, To: g.Entry(b.Fail), Event: b.Event, Pos: b.Pos, Fails: true})
		}
	}
	return edges
}

// Nodes lists every state and gate.
func (g *Graph) Nodes() []Node {
	var nodes []Node
	for _, s := range g.States {
		if s.Gate != nil {
			nodes = append(nodes, Node{s.Name, true})
		}
		nodes = append(nodes, Node{State: s.Name})
	}
	return nodes
}
