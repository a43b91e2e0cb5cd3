package graph

import "slices"

// An approval lapses if vars change under it. The run then goes back to the gate, by an edge that no spec writes.

// LapseID names the way back to the named state's gate, which a run takes when its approval lapses.
func LapseID(state string) string { return "states." + state + ".gate.lapse" }

// covered lists the states that an approval of gated carries a run through before it next waits for anyone.
func (g *Graph) covered(gated *State) []Node {
	var nodes []Node
	add := func(n Node) {
		if !n.Gate && n.State != "" && g.State(n.State).Body != nil && !slices.Contains(nodes, n) {
			nodes = append(nodes, n)
		}
	}
	if gated.Gate != nil {
		add(Node{State: gated.Name})
	}
	for i := 0; i < len(nodes); i++ {
		body := g.State(nodes[i].State).Body
		for _, br := range body.Branches() {
			add(g.Entry(br.To))
		}
		add(g.Entry(body.Fail))
	}
	return nodes
}

// MayLapse reports whether all rules still hold for a run that goes back from n to the gate of a state.
// It has been at that gate before, so only a rule whose From it may have left since could be broken.
func MayLapse(g *Graph, n Node, gated string) bool {
	p, covered := newProver(g), g.covered(g.State(gated))
	return !slices.ContainsFunc(g.Rules, func(r Rule) bool {
		from := Node{State: r.From}
		if !slices.Contains(covered, from) {
			return false
		}
		_, owes := p.search(from, func(e Edge) bool { return e.Event != "" || !slices.Contains(covered, e.To) || r.Meets(e) })[n]
		_, open := p.search(Node{gated, true}, r.Meets)[Node{State: r.To}]
		return (owes || n == from) && open
	})
}
