package graph

import (
	"slices"

	"github.com/machine/machine/spec/internal/fault"
)

// CheckHistory reports the rules that do not hold for a run that has taken
// the given edges, perhaps in another graph, and is now at n. Load proves rules
// only for runs that start in g.
func (g *Graph) CheckHistory(taken []Edge, n Node) error {
	first := n
	if len(taken) > 0 {
		first = taken[0].From
	}
	taken = slices.Concat([]Edge{{To: first}}, withoutUndone(taken))
	p := newProver(g)
	var errs fault.List
	for _, r := range g.Rules {
		to := Node{State: r.To}
		owes, broken := false, false // owes: it has left From, and not passed Via since
		for _, e := range taken {
			if !e.Stays {
				owes = (owes || e.From == Node{State: r.From}) && !r.Meets(e)
				broken = broken || owes && e.To == to
			}
		}
		if broken {
			errs.Add(r.Pos, "", "its history breaks rule %q: it reached %s without %s", r.Name, r.To, r.via())
		} else if _, open := p.search(n, r.Meets)[to]; owes && open {
			errs.Add(r.Pos, "", "its history breaks rule %q: it could go on to %s without %s", r.Name, r.To, r.via())
		}
	}
	return errs.Err()
}
