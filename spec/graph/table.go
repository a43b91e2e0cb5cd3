package graph

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/looplab/fsm"
)

// A Table is a lifecycle as one finite-state machine. It decides which events a node takes and
// where a branch leads; conditions only choose between the branches. It is safe for concurrent use.
//
// Its states are the nodes and the blocks. A trigger leads from a node into a block, and a
// branch from there to a node:
//
//	building --on built--> (states.building.on.built) --states.building.on.built.next[0]--> testing
type Table struct {
	mu       sync.Mutex
	fsm      *fsm.FSM
	nodes    map[string]Node
	blocks   map[string]*Block
	triggers map[string]string // that lead to each branch's block
}

// No name of a state or an event has a space or a bracket, so these meet none.
const (
	inPlace   = "(in place)" // where a branch with no target leads
	entering  = "by itself"
	rejecting = "by rejection"
)

// Table gives the graph's one table.
func (g *Graph) Table() *Table { return g.table() }

func newTable(g *Graph) *Table {
	t := &Table{nodes: map[string]Node{}, blocks: map[string]*Block{}, triggers: map[string]string{}}
	var events fsm.Events
	add := func(name, to string, from ...string) {
		events = append(events, fsm.EventDesc{Name: name, Src: from, Dst: to})
	}
	runsAt := map[*Block][]string{}
	for _, n := range g.Nodes() {
		name := n.String()
		t.nodes[name] = n
		for _, b := range g.blocks(n) {
			runsAt[b] = append(runsAt[b], name)
		}
		if n.Gate {
			add(ApproveID(n.State), n.State, name)
			for _, under := range g.covered(g.State(n.State)) {
				add(LapseID(n.State), name, under.String())
			}
			for _, away := range g.ventured(n) {
				add(UndoID(n.State), name, away.String())
			}
		}
	}
	for b, nodes := range runsAt {
		name, trigger := "("+strings.Join(b.Path, ".")+")", triggerOf(b)
		for t.blocks[name] != nil { // names may hold dots, so two paths can be written alike
			name += "'"
		}
		t.blocks[name] = b
		add(trigger, name, nodes...)
		branch := func(id, to string) {
			if t.triggers[id] = trigger; to == "" {
				add(id, inPlace, name)
			} else {
				add(id, g.Entry(to).String(), name)
			}
		}
		for id, br := range b.Branches() {
			if !br.Stops {
				branch(id, br.To)
			}
		}
		if b.Fail != "" {
			branch(b.FailID(), b.Fail)
		}
	}
	t.fsm = fsm.NewFSM("", events, nil)
	return t
}

func triggerOf(b *Block) string {
	switch {
	case b.Event == "":
		return entering
	case b.Path[len(b.Path)-2] == "on":
		return "on " + b.Event
	}
	return rejecting
}

// fire gives the state that events lead to from n, or "" if one of them is not taken.
func (t *Table) fire(n Node, events ...string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fsm.SetState(n.String())
	for _, event := range events {
		if t.fsm.Event(context.Background(), event) != nil {
			return ""
		}
	}
	return t.fsm.Current()
}

// Handler gives the block that an event runs at n, or nil if n does not take it.
func (t *Table) Handler(n Node, event string) *Block { return t.blocks[t.fire(n, "on "+event)] }

// Follow gives the edge with that ID out of from. Only its ends and Stays are filled in.
func (t *Table) Follow(from Node, id string) (Edge, error) {
	events := []string{id}
	if trigger, inBlock := t.triggers[id]; inBlock {
		events = []string{trigger, id}
	}
	reached := t.fire(from, events...)
	if to, ok := t.nodes[reached]; ok {
		return Edge{ID: id, From: from, To: to}, nil
	} else if reached == inPlace {
		return Edge{ID: id, From: from, To: from, Stays: true}, nil
	}
	return Edge{}, fmt.Errorf("%s is no way out of %s", id, from)
}

// Walk checks that each edge is the table's, and starts where the one before ended.
func (t *Table) Walk(at Node, taken []Edge) error {
	for _, e := range taken {
		own, err := t.Follow(at, e.ID)
		switch {
		case e.From != at:
			return fmt.Errorf("%s starts at %s, but the run is at %s", e.ID, e.From, at)
		case err != nil:
			return err
		case own.To != e.To || own.Stays != e.Stays:
			return fmt.Errorf("%s does not lead from %s to %s in that way", e.ID, at, e.To)
		}
		at = own.To
	}
	return nil
}
