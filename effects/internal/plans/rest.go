package plans

import (
	"slices"
	"strings"
)

// readRest fills in what stands outside the steps: the named lists, the criteria, and the sections left unused.
func (r *reader) readRest(root *node) {
	for name := range r.Lists {
		r.plan.Lists[name] = []string{}
	}
	outside := func(n *node) bool { return !r.taken[n] }
	for _, n := range append([]*node{root}, slices.Collect(root.under(func(n *node) bool { return outside(n) && n.isSection() && !n.setApart() }))...) {
		switch {
		case r.taken[n], r.addToLists(n):
		case n.role == forChecks:
			r.addCriteria(n)
		case n.isSection() && slices.ContainsFunc(n.kids, func(k *node) bool { return k.kind == item && outside(k) && !k.setApart() }):
			add(&r.plan.Unused, n.text)
		}
	}
}

// entries gives the outermost items under n, and what n says after its colon.
func entries(n *node) []*node {
	list := filter(slices.Collect(n.under((*node).isSection)), func(n *node) bool { return n.kind == item || n.kind == row })
	if n.rest != "" {
		list = append(list, &node{kind: item, raw: n.rest, text: plain(n.rest)})
	}
	return list
}

func (r *reader) addCriteria(section *node) {
	for _, n := range entries(section) {
		if commands := r.commandsOf(n, true); len(commands) != 1 || commands[0] != n.text {
			add(&r.plan.Criteria, n.text)
		}
	}
}

func (r *reader) addToLists(section *node) (added bool) {
	for name, heading := range r.Lists {
		if section.role == aside && heading.in(section.name) {
			list := r.plan.Lists[name]
			for _, n := range entries(section) {
				add(&list, n.text)
			}
			r.plan.Lists[name], added = list, true
		}
	}
	return added
}

// share hands out the checks that stand outside the steps. One that starts "Step 2:" is that step's own.
// The others go to the last step, and to each step without its own, unless a later one names their files.
func (r *reader) share(root *node, steps []*node) {
	r.visit(root, false, func(n *node, inChecks bool) {
		if !inChecks {
			return
		}
		list := &r.plan.Checks
		if at := slices.IndexFunc(steps, func(s *node) bool { return n.marker != "" && s.number == n.number }); at >= 0 {
			list = &r.plan.Steps[at].Checks
		}
		add(list, r.commandsOf(n, true)...)
	})
	lastNamed := map[string]int{}
	for i, s := range r.plan.Steps {
		for _, file := range syntax().file.FindAllString(s.Name+"\n"+strings.Join(s.Actions, "\n")+"\n"+s.Detail, -1) {
			lastNamed[file] = i
		}
	}
	for i := range r.plan.Steps {
		step := &r.plan.Steps[i]
		if len(step.Checks) > 0 && i < len(steps)-1 {
			continue
		}
		for _, check := range r.plan.Checks {
			if !slices.ContainsFunc(syntax().file.FindAllString(check, -1), func(file string) bool { return lastNamed[file] > i }) {
				add(&step.Checks, check)
			}
		}
	}
}
