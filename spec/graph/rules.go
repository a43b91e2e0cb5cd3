package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/spec/internal/fault"
)

// A Rule says that every path from From to To passes one of Via.
type Rule struct {
	Name     string   `json:"name"`
	Doc      string   `json:"doc,omitempty"`
	Pos      string   `json:"pos"`
	From     string   `json:"from,omitempty"` // empty for the start of a run
	To       string   `json:"to"`
	Via      []string `json:"via"`
	Approved bool     `json:"approved,omitempty"` // the path must pass the state's gate

	working []string // those of Via that have work to do, which merely arriving does not pass
}

func (r Rule) String() string {
	return fmt.Sprintf("every path from %s to %s passes %s", cmp.Or(r.From, "the start"), r.To, r.via())
}

func (r Rule) via() string {
	via := strings.Join(r.Via, " or ")
	if r.Approved {
		return "an approval of " + via
	}
	return via
}

// Meets reports whether a path that takes e has done what r asks. A state that runs
// by itself is passed only by its own branches, not by its fail or an event.
func (r Rule) Meets(e Edge) bool {
	if r.Approved {
		return e.From.Gate && e.ID == ApproveID(e.From.State) && slices.Contains(r.Via, e.From.State)
	}
	in := func(n Node, states []string) bool { return !n.Gate && slices.Contains(states, n.State) }
	if own, ok := strings.CutPrefix(e.ID, "states."+e.From.State); ok && in(e.From, r.working) &&
		(strings.HasPrefix(own, ".next[") || strings.HasPrefix(own, ".do.")) {
		return true
	}
	visits := func(n Node) bool { return in(n, r.Via) && !in(n, r.working) }
	return visits(e.From) || visits(e.To)
}

// A prover searches a graph, taking every condition as able to go either way.
type prover struct {
	g     *Graph
	edges map[Node][]Edge // the zero Node is the start of a run
}

func newProver(g *Graph) prover {
	p := prover{g, map[Node][]Edge{{}: {{To: g.Entry(g.Initial), Event: "start"}}}}
	for _, n := range g.Nodes() {
		p.edges[n] = slices.DeleteFunc(g.Edges(n), func(e Edge) bool { return e.Stays })
	}
	return p
}

// search maps each node that can be reached from from, by edges other than
// barred ones, to the last edge of a shortest path to it.
func (p prover) search(from Node, barred func(Edge) bool) map[Node]Edge {
	last := map[Node]Edge{}
	for queue := []Node{from}; len(queue) > 0; queue = queue[1:] {
		for _, e := range p.edges[queue[0]] {
			if _, seen := last[e.To]; !seen && (barred == nil || !barred(e)) {
				last[e.To] = e
				queue = append(queue, e.To)
			}
		}
	}
	return last
}

// offence gives a shortest path between the ends of r on which no edge meets it, or nil.
func (p prover) offence(r Rule, meets func(Edge) bool) []Edge {
	from := Node{State: r.From}
	last := p.search(from, meets)
	var path []Edge
	for e, ok := last[Node{State: r.To}]; ok; e, ok = last[e.From] {
		path = append(path, e)
		if e.From == from {
			break
		}
	}
	slices.Reverse(path)
	return path
}

// Prove reports each rule of g that does not hold, and each state that is of no use.
func Prove(g *Graph) fault.Errors {
	var errs fault.List
	p := newProver(g)
	reached := p.search(Node{}, nil)
	for _, s := range p.g.States {
		n := Node{State: s.Name}
		if _, ok := reached[n]; !ok {
			errs.Add(s.Pos, "", "state %q cannot be reached from %q", s.Name, p.g.Initial)
		}
		if s.Kind != Final && !slices.ContainsFunc(p.edges[n], func(e Edge) bool { return e.To.State != s.Name }) {
			errs.Add(s.Pos, "give it a branch to another state, or final: true", "state %q has no way out", s.Name)
		}
	}
	for _, r := range p.g.Rules {
		if _, ok := p.search(Node{State: r.From}, nil)[Node{State: r.To}]; !ok {
			errs.Add(r.Pos, "", "rule %q is about nothing: no path leads from %q to %q", r.Name, cmp.Or(r.From, p.g.Initial), r.To)
			continue
		}
		if path := p.offence(r, r.Meets); path != nil {
			errs.Add(r.Pos, r.hint(path), "rule %q is broken: not %s%s", r.Name, r, describe(path))
		}
	}
	return fault.Errors(errs)
}

func describe(path []Edge) (steps string) {
	for _, e := range path {
		if e.From != (Node{}) {
			steps += fmt.Sprintf("\n  %s --%s--> %s  (%s)", e.From, e.label(), e.To, e.Pos)
		}
	}
	return steps
}

// hint explains a path that looks as if it kept r.
func (r Rule) hint(path []Edge) string {
	for _, e := range path {
		if !r.Approved && !e.From.Gate && slices.Contains(r.working, e.From.State) {
			return fmt.Sprintf("only its own branches pass %s; fail and events leave it with its work undone", e.From)
		}
	}
	return ""
}

func (e Edge) label() string {
	if e.Fails {
		return strings.TrimSpace(e.Event + " fail")
	}
	return e.Event
}
