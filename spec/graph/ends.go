package graph

import (
	"slices"
	"strings"

	"github.com/machine/machine/spec/internal/fault"
)

// leadTo gives the goals, and the nodes from which one can be reached by edges that count.
func (p prover) leadTo(goal func(Node) bool, counts func(Edge) bool) map[Node]bool {
	into, found := map[Node][]Node{}, map[Node]bool{}
	var queue []Node
	for _, n := range p.g.Nodes() {
		for _, e := range p.edges[n] {
			if counts(e) {
				into[e.To] = append(into[e.To], n)
			}
		}
		if found[n] = goal(n); found[n] {
			queue = append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, n := range into[queue[0]] {
			if !found[n] {
				found[n] = true
				queue = append(queue, n)
			}
		}
	}
	return found
}

// CheckEnds reports the states of g from which no run ends, and automatic loops with no exit.
func CheckEnds(g *Graph) fault.Errors {
	var errs fault.List
	p := newProver(g)
	is := func(n Node, kind Kind) bool { return !n.Gate && p.g.State(n.State).Kind == kind }
	// No event reaches a run that never pauses, so not even a lifecycle-wide one ends a loop.
	pauses := p.leadTo(func(n Node) bool { return !is(n, Automatic) }, func(e Edge) bool { return e.Event == "" })
	ends := p.leadTo(func(n Node) bool { return is(n, Final) }, func(Edge) bool { return true })

	var stuck []*State
	named := map[Node]bool{}
	for _, s := range p.g.States {
		n := Node{State: s.Name}
		leaves := slices.ContainsFunc(p.edges[n], func(e Edge) bool { return e.To.State != s.Name }) // or Prove has said so
		if !pauses[n] && !named[n] && leaves {
			onward := p.search(n, func(e Edge) bool { return e.Event != "" })
			if _, returns := onward[n]; returns {
				loop := slices.DeleteFunc(slices.Clone(p.g.States), func(s *State) bool { return onward[Node{State: s.Name}].ID == "" })
				for m := range onward {
					named[m] = true
				}
				errs.Add(s.Pos, "give one of them a branch to a state that waits or ends", "a loop of automatic states has no exit: %s", stateNames(loop))
			}
		}
		if !ends[n] && pauses[n] && leaves {
			stuck = append(stuck, s)
		}
	}
	if stuck != nil {
		errs.Add(stuck[0].Pos, "add a branch towards a state with final: true", "no end can be reached from %s", stateNames(stuck))
	}
	return fault.Errors(errs)
}

func stateNames(states []*State) string {
	var names []string
	for _, s := range states {
		names = append(names, `"`+s.Name+`"`)
	}
	return strings.Join(names, ", ")
}
