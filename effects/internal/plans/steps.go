package plans

import (
	"slices"
	"strings"
)

// findSteps gives the nodes that are the document's steps, by the surest sign that it has.
func (w *Words) findSteps(root *node) []*node {
	// One heading over everything is the title, whatever it says.
	page := root
	for {
		headings := filter(page.kids, func(n *node) bool { return n.kind == heading })
		if len(headings) != 1 || headings[0].rank > 1 && (page != root || headings[0].role != unknown) {
			break
		}
		page = headings[0]
		page.role, page.marker, page.rank = unknown, "", 0
	}
	series := marked(root)
	outermost := len(series) > 1 && series[0].kind == heading && slices.Contains(page.kids, series[0])
	if outermost {
		return series
	}
	if steps := inSections(root, w.Steps, series, stepsOf); len(steps) > 1 || len(steps) == 1 && len(series) < 2 {
		return steps
	}
	if len(series) > 1 {
		return series
	}
	if steps := inSections(root, w.Steps, nil, paragraphs); len(steps) > 1 {
		return steps
	}
	if steps := w.inDoubtful(page); len(steps) > 0 {
		return steps
	}
	if steps := boxed(page); len(steps) > 0 {
		return steps
	}
	if len(series) > 0 {
		return series
	}
	if steps := leading(page); len(steps) > 0 {
		return steps
	}
	return leading(root)
}

func mayHoldSteps(n *node) bool { return n.isSection() && !n.setApart() }

// isNumbered holds for a section that is a step among its like, even if it has a name such as "Tests".
func isNumbered(n *node) bool { return n.isSection() && n.number != "" }

// marked gives the outermost series under n such as "Task 1", "Task 2". Headings count before other lines.
func marked(n *node) (best []*node) {
	found := filter(slices.Collect(n.under(func(n *node) bool { return mayHoldSteps(n) && n.marker == "" })),
		func(n *node) bool { return n.marker != "" && n.role != aside })
	type key struct {
		kind   kind
		marker string
		rank   int
	}
	series := map[key][]*node{}
	for _, step := range found {
		k := key{step.kind, step.marker, step.rank}
		series[k] = append(series[k], step)
		s := series[k]
		if best == nil || len(s) > 1 && (len(best) == 1 || step.kind < best[0].kind) || step.kind == best[0].kind && len(s) > len(best) {
			best = s
		}
	}
	if len(best) == 1 && best[0].kind == heading {
		if inner := marked(best[0]); len(inner) > 1 && inner[0].kind == heading {
			return inner
		}
	}
	return best
}

// inSections gives the steps in the sections of the first name that has any. It stays out of the nodes of series.
func inSections(root *node, names []Pattern, series []*node, read func(section *node) []*node) (steps []*node) {
	for _, name := range names {
		named := func(n *node) bool { return n.role == forSteps && name.in(n.name) }
		enter := func(n *node) bool {
			return mayHoldSteps(n) && !named(n) && (len(series) < 2 || !slices.Contains(series, n))
		}
		for n := range root.under(enter) {
			if named(n) {
				steps = append(steps, read(n)...)
			}
		}
		if len(steps) > 0 {
			break
		}
	}
	return steps
}

// inDoubtful gives the steps of a section that may hold them. Below the top level it must have no rival
// elsewhere, or a part of a roadmap would pass for the whole.
func (w *Words) inDoubtful(page *node) []*node {
	isCandidate := func(n *node) bool { return n.role == forSteps }
	if steps := inSections(&node{kids: filter(page.kids, isCandidate)}, w.MaybeSteps, nil, stepsOf); len(steps) > 0 {
		return steps
	}
	holders := filter(slices.Collect(page.under(mayHoldSteps)), func(n *node) bool {
		return mayHoldSteps(n) && slices.ContainsFunc(n.kids, isCandidate)
	})
	if len(holders) != 1 {
		return nil
	}
	return inSections(holders[0], w.MaybeSteps, nil, stepsOf)
}

// stepsOf gives the steps of a section that is known to hold them.
func stepsOf(section *node) []*node {
	parts := filter(section.kids, mayHoldSteps)
	headings := filter(parts, func(n *node) bool { return n.kind == heading })
	items := listed(section)
	if series := marked(section); len(series) > 1 && (series[0].kind == heading || len(items) == 0) {
		return series
	}
	if numbered := filter(section.kids, isNumbered); len(numbered) > 1 {
		return numbered
	}
	if len(items) > 0 && (len(headings) < 2 || items[0].number != "" || items[0].boxed) {
		return items
	}
	for _, part := range parts {
		if part.role == forSteps && part.kind == heading && len(headings) < 3 {
			if steps := stepsOf(part); len(steps) > 0 {
				return steps
			}
		}
	}
	if len(headings) > 1 {
		return headings
	}
	lists := filter(parts, func(n *node) bool { return len(stepsOf(n)) > 0 })
	if ordered := filter(lists, func(n *node) bool { return stepsOf(n)[0].number != "" }); len(ordered) == 1 {
		lists = ordered
	}
	if len(lists) == 1 {
		return stepsOf(lists[0])
	}
	return lists
}

func paragraphs(section *node) []*node {
	return filter(section.kids, func(n *node) bool { return (n.kind == prose || n.kind == label) && !n.setApart() })
}

// listed gives the items of a section that are steps. Among numbered ones, the rest are details.
func listed(section *node) []*node {
	items := filter(section.kids, func(n *node) bool {
		return (n.kind == item || n.kind == label && n.marker != "") && (!n.setApart() || n.boxed || n.number != "" && n.role == aside) && n.text != ""
	})
	if len(items) == 0 {
		return filter(section.kids, func(n *node) bool { return n.kind == row && n.text != "" })
	}
	if numbered := filter(items, func(n *node) bool { return n.number != "" }); len(numbered) > 1 {
		items = filter(items, func(n *node) bool { return n.number != "" || n.boxed })
	}
	parent := ""
	return filter(items, func(n *node) bool {
		if parent != "" && strings.HasPrefix(n.number, parent+".") {
			return false
		}
		parent = n.number
		return true
	})
}

// boxed gives the steps of a checklist: the headings over its boxes if there are several, or else the boxes.
func boxed(page *node) []*node {
	hasBox := func(n *node) bool { return slices.ContainsFunc(n.kids, func(n *node) bool { return n.boxed }) }
	lists := filter(append([]*node{page}, slices.Collect(page.under(mayHoldSteps))...),
		func(n *node) bool { return mayHoldSteps(n) && hasBox(n) })
	if numbered := filter(page.kids, isNumbered); len(lists) > 0 && len(numbered) > 1 && len(filter(numbered, hasBox)) == len(numbered) {
		return numbered
	}
	if len(lists) == 0 {
		return nil
	} else if len(lists) == 1 || lists[0] == page {
		return listed(lists[0])
	}
	return lists
}

// leading gives the list that a page starts with, unless headings follow that make it a mere preamble.
func leading(page *node) []*node {
	if slices.ContainsFunc(page.kids, func(n *node) bool { return n.kind == heading && n.role == unknown && n.rank > 0 }) {
		if items := listed(page); len(items) > 1 && items[0].number != "" {
			return items
		}
		return nil
	}
	lead := &node{kids: filter(page.kids, func(n *node) bool { return n.kind != heading && n.kind != row })}
	return stepsOf(lead)
}
