// Package diagram draws a lifecycle's graph for Mermaid and Graphviz.
package diagram

import (
	"slices"
	"strings"
	"unicode"

	"github.com/machine/machine/spec"
)

// Options says what to draw.
type Options struct {
	// All keeps automatic states and the moves that come back to where they began.
	// Without it only the automatic states where many ways meet and part are drawn,
	// and a crowded diagram writes some of its arrows as lines in their boxes.
	All bool
	// Path is a run's moves from its start, to be marked.
	Path []spec.Edge
}

// A Diagram is boxes and arrows, ready to be written out.
type Diagram struct {
	name    string
	boxes   []*box
	arrows  []*arrow
	crowded bool
}

// Boxes that are no state.
const (
	gateKind  spec.Kind = "gate"
	startKind spec.Kind = "start"
	anyKind   spec.Kind = "any" // the source of lifecycle-wide events
)

type box struct {
	id, label        string
	kind             spec.Kind
	visited, current bool
	notes            []note
}

type arrow struct {
	from, to *box
	labels   []string
	taken    bool
}

// A builder folds a graph into a Diagram.
type builder struct {
	Diagram
	g          *spec.Graph
	all        bool
	boxOf      map[spec.Node]*box // nil for a folded state
	start, any *box
}

// New lays out g.
func New(g *spec.Graph, opts Options) *Diagram {
	b := &builder{g: g, all: opts.All, boxOf: map[spec.Node]*box{},
		start: &box{id: "start", label: "start", kind: startKind},
		any:   &box{id: "any", label: "any state", kind: anyKind}}
	b.name, b.boxes = g.Name, []*box{b.start}
	gone, ids := folded(g), map[string]bool{}
	for _, n := range g.Nodes() {
		if b.all || !gone[n] {
			b.boxOf[n] = newBox(g, n, ids)
		}
	}
	// Boxes are listed in the order in which a run can reach them, which both layouts take as top to bottom.
	nodes := b.connect(b.start, "", g.Entry(g.Initial))
	var wide []spec.Edge
	for i := 0; i < len(nodes) || len(wide) > 0; i++ {
		for ; i == len(nodes) && len(wide) > 0; wide = wide[1:] {
			nodes = append(nodes, b.connect(b.any, b.label(wide[0]), wide[0].To)...)
		}
		if i == len(nodes) {
			break
		}
		for _, e := range g.Edges(nodes[i]) {
			if !isWide(e) {
				nodes = append(nodes, b.connect(b.boxOf[e.From], b.label(e), e.To)...)
			} else if !e.Stays {
				wide = append(wide, e)
			}
		}
	}
	if slices.ContainsFunc(b.arrows, func(a *arrow) bool { return a.from == b.any }) {
		b.boxes = append(b.boxes, b.any)
	}
	b.mark(opts.Path)
	if !b.all {
		b.thin()
	}
	return &b.Diagram
}

// newBox gives n a box whose id is not among those taken, and is no keyword of either language.
func newBox(g *spec.Graph, n spec.Node, taken map[string]bool) *box {
	b := &box{id: "s_", label: n.State, kind: g.State(n.State).Kind}
	if n.Gate {
		b = &box{id: "g_", label: "gate: " + n.State, kind: gateKind}
	}
	b.id += strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '_'
		}
		return r
	}, n.State)
	for taken[b.id] {
		b.id += "_"
	}
	taken[b.id] = true
	return b
}

func isWide(e spec.Edge) bool { return strings.HasPrefix(e.ID, "on.") }

func (b *builder) label(e spec.Edge) string {
	switch {
	case e.Event != "":
		return e.Event
	case e.Fails:
		return "(fail)"
	case b.g.State(e.From.State).Kind == spec.Awaiting:
		return "(wait over)"
	}
	return ""
}

// connect draws arrows to the first boxes that a run meets from n on, and returns the nodes that are new.
func (b *builder) connect(from *box, text string, n spec.Node) (added []spec.Node) {
	for seen, i := []spec.Node{n}, 0; i < len(seen); i++ {
		to := b.boxOf[seen[i]]
		if to == nil {
			for _, e := range b.g.Edges(seen[i]) {
				if e.Event == "" && !slices.Contains(seen, e.To) {
					seen = append(seen, e.To)
				}
			}
			continue
		}
		if !slices.Contains(b.boxes, to) {
			b.boxes, added = append(b.boxes, to), append(added, seen[i])
		}
		if to == from && !b.all {
			continue
		}
		a := b.arrow(from, to)
		if a == nil {
			a = &arrow{from: from, to: to}
			b.arrows = append(b.arrows, a)
		}
		if text != "" && !slices.Contains(a.labels, text) {
			a.labels = append(a.labels, text)
		}
	}
	return added
}

func (b *builder) arrow(from, to *box) *arrow {
	if i := slices.IndexFunc(b.arrows, func(a *arrow) bool { return a.from == from && a.to == to }); i >= 0 {
		return b.arrows[i]
	}
	return nil
}

func (b *builder) mark(path []spec.Edge) {
	from, last := b.start, b.start
	for _, e := range path {
		if isWide(e) && !e.Stays {
			from = b.any
		}
		to := b.boxOf[e.To]
		if to == nil {
			continue
		}
		if a := b.arrow(from, to); a != nil {
			a.taken = true
		}
		to.visited, from, last = true, to, to
	}
	last.current = last.visited
}

// lines gives an arrow's events, a few to a line.
func (a *arrow) lines() []string {
	var lines []string
	for _, text := range a.labels {
		if n := len(lines) - 1; n >= 0 && len(lines[n])+len(text) < 20 {
			lines[n] += ", " + text
		} else {
			lines = append(lines, text)
		}
	}
	return lines
}
