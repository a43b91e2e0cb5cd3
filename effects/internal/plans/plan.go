package plans

import (
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/effects/internal/record"
)

// A Plan is what a document asks for. The schema of doc.plan explains its fields.
type Plan struct {
	Title    string              `json:"title"`
	Headed   bool                `json:"headed"`
	Steps    []Step              `json:"steps"`
	Checks   []string            `json:"checks"`
	Criteria []string            `json:"criteria"`
	Lists    map[string][]string `json:"lists"`
	Over     int                 `json:"over"`
	Repeated []string            `json:"repeated"`
	Unused   []string            `json:"unused"`
}

// A Step is one piece of the work.
type Step struct {
	Name    string   `json:"name"`
	Actions []string `json:"actions"`
	Checks  []string `json:"checks"`
	Ticked  bool     `json:"ticked"`
	First   int      `json:"first"`
	Last    int      `json:"last"`
	Detail  string   `json:"detail"`
}

type reader struct {
	*Words
	plan  Plan
	lines []line
	taken map[*node]bool // the steps, and what belongs to them
}

// Read finds the plan in text, whose lines end in \n.
func (w *Words) Read(text string) Plan {
	// Colours, if copied from a terminal, and comments go. Their lines stay, so that line numbers hold.
	text = syntax().unseen.ReplaceAllStringFunc(strings.ReplaceAll(text, "\u00a0", " "), func(s string) string {
		return strings.Repeat("\n", strings.Count(s, "\n"))
	})
	source := strings.Split(markdown.Unwrap(text), "\n")
	front, _ := markdown.CutFront(source) // what is no front matter is read as text
	r := reader{Words: w, lines: split(strings.Join(source, "\n")), taken: map[*node]bool{},
		plan: Plan{Steps: []Step{}, Checks: []string{}, Criteria: []string{}, Lists: map[string][]string{}, Repeated: []string{}, Unused: []string{}}}
	root := w.nest(w.scan(r.lines))
	for n := range root.under(all) {
		if n.kind == heading && n.rank == 1 && r.plan.Title == "" && !n.setApart() && w.role(n.name, Pattern.is) == unknown {
			r.plan.Title = plain(n.raw)
		}
		r.plan.Headed = r.plan.Headed || n.role == forSteps && n.isSection()
	}
	nodes := w.findSteps(root)
	if todos := w.inFront(front); len(todos) > 0 {
		nodes = todos
	}
	gather(root, nodes)
	nodes = r.addSteps(nodes)
	r.readRest(root)
	r.share(root, nodes)
	return r.plan
}

// inFront gives the steps that the front matter lists.
func (w *Words) inFront(front record.Object) (steps []*node) {
	if len(w.Front) != 2 {
		return nil
	}
	get := func(v record.Value, key string) record.Value {
		fields, _ := v.(record.Object)
		if i := slices.IndexFunc(fields, func(f record.Field) bool { return f.Key == key }); i >= 0 {
			return fields[i].Value
		}
		return nil
	}
	entries, _ := get(front, w.Front[0]).(record.List)
	for _, entry := range entries {
		if text, _ := get(entry, w.Front[1]).(string); strings.TrimSpace(text) != "" {
			n := &node{kind: item, raw: strings.Join(strings.Fields(text), " ")}
			w.describe(n)
			steps = append(steps, n)
		}
	}
	return steps
}

// gather moves what stands between two steps of a list under the first. A check after the last step
// is that step's only if the others have theirs in the same place.
func gather(root *node, steps []*node) {
	isStep := map[*node]bool{}
	for _, step := range steps {
		isStep[step] = true
	}
	for _, parent := range append([]*node{root}, slices.Collect(root.under(all))...) {
		var kept []*node
		var step *node
		left, checked := len(filter(parent.kids, func(n *node) bool { return isStep[n] })), false
		for _, n := range parent.kids {
			switch {
			case isStep[n]:
				step, left = n, left-1
				if n.kind == label && left == 0 && !checked {
					if at := slices.IndexFunc(n.kids, func(k *node) bool { return k.setApart() && k.indent <= n.indent }); at >= 0 {
						kept, n.kids, n.last = append(kept, n.kids[at:]...), n.kids[:at], n.kids[at].first-1
					}
				}
				checked = checked || slices.ContainsFunc(n.kids, func(k *node) bool { return k.role == forChecks && k.indent <= n.indent })
			case step != nil && step.kind == item && n.kind != heading && (left > 0 || n.kind == code || n.kind == item && !n.setApart() || checked && n.role == forChecks):
				step.kids, step.last, checked = append(step.kids, n), n.last, checked || n.role == forChecks
				continue
			default:
				step = nil
			}
			kept = append(kept, n)
		}
		parent.kids = kept
	}
}

// addSteps gives the nodes that are within the limit, and no repeats.
func (r *reader) addSteps(nodes []*node) (added []*node) {
	seen := map[string]bool{}
	for _, n := range nodes {
		r.taken[n] = true
		if r.Limit > 0 && len(added) == r.Limit {
			r.plan.Over++
			continue
		}
		step := r.step(n)
		if key := strings.Join(slices.Concat([]string{step.Name}, step.Actions, step.Checks), "\n"); seen[key] {
			r.plan.Repeated = append(r.plan.Repeated, step.Name)
		} else {
			seen[key], r.plan.Steps, added = true, append(r.plan.Steps, step), append(added, n)
		}
	}
	return added
}

func (r *reader) step(n *node) Step {
	name := strings.TrimSuffix(n.text, ";")
	if !strings.HasSuffix(name, "..") {
		name = strings.TrimSuffix(name, ".")
	}
	s := Step{Name: name, Actions: []string{}, Checks: []string{}, Ticked: n.ticked, First: n.first, Last: n.last}
	if s.Name == "" {
		s.Name = n.raw
	}
	told := map[*node]bool{}
	parts := actionsOf(n)
	if n.kind != heading || len(parts) == 0 {
		add(&s.Actions, n.text)
	}
	for _, part := range parts {
		told[part] = true
		add(&s.Actions, part.text)
	}
	onlyChecks := r.OnlyChecks.in(n.name)
	if onlyChecks {
		s.Actions = []string{}
		clear(told)
	}
	r.visit(n, onlyChecks, func(part *node, inChecks bool) {
		commands := r.commandsOf(part, inChecks)
		add(&s.Checks, commands...)
		told[part] = told[part] || part == n || len(commands) > 0 && part.kind != code && inChecks
	})
	for part := range n.under(all) {
		if !told[part] {
			var body []string
			for _, l := range r.lines[n.first:n.last] {
				body = append(body, l.source)
			}
			s.Detail = strings.Trim(strings.Join(body, "\n"), "\n")
			break
		}
	}
	return s
}

// actionsOf gives the outermost items of a step, or only those of its own section of steps if it has one.
func actionsOf(step *node) []*node {
	isAction := func(n *node) bool { return (n.kind == item || n.marker != "") && !n.setApart() && n.text != "" }
	found := slices.Collect(step.under(func(n *node) bool { return n.isSection() && !isAction(n) && !n.setApart() }))
	for _, n := range found {
		if n.role == forSteps && n.kind == heading {
			if inner := actionsOf(n); len(inner) > 0 {
				return inner
			}
		}
	}
	if series := filter(slices.Collect(step.under(func(n *node) bool { return n.marker == "" })), func(n *node) bool { return n.marker != "" }); len(series) > 1 {
		return series
	}
	return filter(found, isAction)
}

// visit calls f for n and all under it but other steps, and says of each whether it stands among checks.
func (r *reader) visit(n *node, inChecks bool, f func(n *node, inChecks bool)) {
	inChecks = inChecks || n.role == forChecks
	f(n, inChecks)
	for _, kid := range n.kids {
		if !r.taken[kid] {
			r.visit(kid, inChecks, f)
		}
	}
}

// add appends the texts that are new.
func add(list *[]string, texts ...string) {
	for _, text := range texts {
		if text != "" && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
}
