package diagram

import (
	"slices"

	"github.com/machine/machine/spec"
)

// folded picks the automatic states to leave out. A junction, whose ways in and out would
// become many more arrows between the other boxes, stays.
func folded(g *spec.Graph) map[spec.Node]bool {
	type links map[spec.Node]map[spec.Node]bool
	in, out := links{}, links{}
	link := func(from, to spec.Node) {
		if out[from] == nil {
			out[from] = map[spec.Node]bool{}
		}
		if in[to] == nil {
			in[to] = map[spec.Node]bool{}
		}
		if from != to {
			out[from][to], in[to][from] = true, true
		}
	}
	link(spec.Node{}, g.Entry(g.Initial))
	var left []spec.Node
	for _, n := range g.Nodes() {
		if !n.Gate && g.State(n.State).Kind == spec.Automatic {
			left = append(left, n)
		}
		for _, e := range g.Edges(n) {
			if !isWide(e) {
				link(n, e.To)
			} else if !e.Stays {
				link(spec.Node{Gate: true}, e.To) // all from one box
			}
		}
	}
	// cost is how many more arrows there would be without n.
	cost := func(n spec.Node) int {
		more := -len(in[n]) - len(out[n])
		for from := range in[n] {
			for to := range out[n] {
				if from != to && !out[from][to] {
					more++
				}
			}
		}
		return more
	}
	gone := map[spec.Node]bool{}
	for len(left) > 0 {
		n := slices.MinFunc(left, func(a, b spec.Node) int { return cost(a) - cost(b) })
		if cost(n) > 0 {
			break
		}
		for from := range in[n] {
			delete(out[from], n)
			for to := range out[n] {
				link(from, to)
			}
		}
		for to := range out[n] {
			delete(in[to], n)
		}
		gone[n], left = true, slices.DeleteFunc(left, func(m spec.Node) bool { return m == n })
	}
	return gone
}
