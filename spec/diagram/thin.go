package diagram

import (
	"slices"
	"strings"
)

const (
	manyArrows = 40 // more than this do not fit a screen
	hubArrows  = 4  // a box that this many lead to is a hub
)

// A note is a line in a box that stands for the arrows with one label.
type note struct {
	events  string
	targets []string
}

func (n note) String() string {
	return strings.TrimSpace(n.events + " → " + strings.Join(n.targets, ", "))
}

// thin turns the arrows of a crowded diagram that lead to a hub, or straight back, into notes.
// The first arrow into each box stays, and so does a run's path.
func (d *Diagram) thin() {
	if d.crowded = len(d.arrows) > manyArrows; !d.crowded {
		return
	}
	into := map[*box]int{}
	for _, a := range d.arrows {
		into[a.to]++
	}
	var drawn []*arrow
	for _, a := range d.arrows {
		reached := slices.ContainsFunc(drawn, func(b *arrow) bool { return b.to == a.to })
		back := slices.ContainsFunc(drawn, func(b *arrow) bool { return b.to == a.from && b.from == a.to })
		if a.taken || a.from.kind == startKind || a.from.kind == anyKind || !reached || !back && into[a.to] < hubArrows {
			drawn = append(drawn, a)
		} else {
			a.from.addNote(strings.Join(a.labels, ", "), a.to.label)
		}
	}
	d.arrows = drawn
}

func (b *box) addNote(events, target string) {
	i := slices.IndexFunc(b.notes, func(n note) bool { return n.events == events })
	if i < 0 {
		i, b.notes = len(b.notes), append(b.notes, note{events: events})
	}
	b.notes[i].targets = append(b.notes[i].targets, target)
}
