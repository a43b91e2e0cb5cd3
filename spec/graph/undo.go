package graph

import (
	"slices"
	"strings"
)

// A gate's tentative event is undone if it is refused. The run goes back by an edge that no spec writes,
// and is then as if the event had not been sent. So no rule need know of that edge.

const undoSuffix = ".gate.undo"

// UndoID names the way back to the named state's gate.
func UndoID(state string) string { return "states." + state + undoSuffix }

// Undoes reports whether e is such a way back.
func (e Edge) Undoes() bool { return strings.HasSuffix(e.ID, undoSuffix) }

// ventured lists the nodes that the tentative events of a gate can lead to, up to the next pause.
func (g *Graph) ventured(gate Node) []Node {
	var nodes []Node
	leave := func(b *Block) {
		targets := []string{b.Fail}
		for _, br := range b.Branches() {
			targets = append(targets, br.To)
		}
		for _, to := range targets {
			if n := g.Entry(to); to != "" && n != gate && !slices.Contains(nodes, n) {
				nodes = append(nodes, n)
			}
		}
	}
	for _, b := range g.State(gate.State).Gate.On {
		if b.Tentative {
			leave(b)
		}
	}
	for i := 0; i < len(nodes); i++ {
		if s := g.State(nodes[i].State); !nodes[i].Gate && s.Kind == Automatic {
			leave(s.Body)
		}
	}
	return nodes
}

// withoutUndone leaves out of a path the events that were undone.
func withoutUndone(taken []Edge) (kept []Edge) {
	for _, e := range taken {
		kept = append(kept, e)
		for i := len(kept) - 1; e.Undoes() && i >= 0; i-- {
			if kept[i].From == e.To {
				kept = kept[:i]
				break
			}
		}
	}
	return kept
}
