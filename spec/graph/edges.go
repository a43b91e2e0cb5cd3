package graph

import (
	"slices"
)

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

// Handlers lists the events that are accepted at n: its own, the lifecycle's, and then those that are to come last.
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
	var usual, last []*Block
	for _, b := range all {
		if b.Last {
			last = append(last, b)
		} else {
			usual = append(usual, b)
		}
	}
	return append(usual, last...)
}

// An Edge is one way to leave a node.
type Edge struct {
	ID       string // a branch's ID, a FailID, an ApproveID, a LapseID or an UndoID
	From, To Node
	Event    string // empty for an automatic move
	Pos      string
	Stays    bool // a branch with no target: the node is not entered anew
	Fails    bool // taken on an effect's error
}

// ApproveID names the edge through the named state's gate.
func ApproveID(state string) string { return "states." + state + ".gate.approve" }

// blocks lists all that can run at n.
func (g *Graph) blocks(n Node) []*Block {
	s, blocks := g.State(n.State), g.Handlers(n)
	if n.Gate {
		return slices.Insert(blocks, 0, s.Gate.Reject)
	} else if s.Body != nil {
		return slices.Insert(blocks, 0, s.Body)
	}
	return blocks
}

// Edges lists the ways that the spec gives to leave n. A branch that turns its command down is none.
func (g *Graph) Edges(n Node) []Edge {
	var edges []Edge
	if n.Gate {
		edges = append(edges, Edge{ID: ApproveID(n.State), From: n, To: Node{State: n.State}, Event: "approve", Pos: g.State(n.State).Gate.Pos})
	}
	for _, b := range g.blocks(n) {
		for id, br := range b.Branches() {
			e := Edge{ID: id, From: n, To: n, Event: b.Event, Pos: br.Pos, Stays: br.To == ""}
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
