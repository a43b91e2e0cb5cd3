package load

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/fault"
)

// A target is a state's name where the spec uses it.
type target struct {
	name  string
	pos   string
	gated bool // the state must have a gate
}

func (l *loader) rule(name string, v cue.Value) graph.Rule {
	o := l.object(v, "#Rule", "rule "+name)
	r := graph.Rule{Name: name, Doc: l.text(o, "doc"), Pos: l.LabelPos(v), From: l.target(o, "from"), To: l.target(o, "to"), Approved: o.has("approved")}
	field := "through"
	if r.Approved {
		field = "approved"
	}
	r.Via = l.texts(o, field)
	if o.has("through") == o.has("approved") || len(r.Via) == 0 {
		l.errs.Add(r.Pos, "", "rule %q needs either through or approved, naming a state", name)
	}
	for _, state := range r.Via {
		l.targets = append(l.targets, target{state, l.ValuePos(o.get(field)), r.Approved})
	}
	return r
}

func (l *loader) target(o object, field string) string {
	before := len(l.errs)
	name := l.text(o, field)
	if o.has(field) && (name != "" || len(l.errs) == before && o.get(field).IsConcrete() && o.get(field).Err() == nil) {
		l.targets = append(l.targets, target{name: name, pos: l.ValuePos(o.get(field))})
	}
	return name
}

func (l *loader) checkTargets(g *graph.Graph) (ok bool) {
	var names []string
	for _, s := range g.States {
		names = append(names, s.Name)
	}
	before := len(l.errs)
	for _, t := range l.targets {
		if s := g.State(t.name); s == nil && len(names) > 0 {
			l.errs.Add(t.pos, fault.Suggest(t.name, names), "unknown state %q", t.name)
		} else if s != nil && t.gated && s.Gate == nil {
			l.errs.Add(t.pos, "", "%s wants an approval of state %q, which has no gate", l.ruleAt(g, t.name), t.name)
		}
	}
	if len(names) == 0 && l.errs == nil {
		l.errs.Add(l.Src.Files[0].Name, "", "the spec has no states")
	}
	return len(l.errs) == before
}

// ruleAt names the rules that ask for an approval of state.
func (l *loader) ruleAt(g *graph.Graph, state string) string {
	var names []string
	for _, r := range g.Rules {
		if r.Approved && slices.Contains(r.Via, state) {
			names = append(names, `"`+r.Name+`"`)
		}
	}
	return "rule " + strings.Join(names, ", ")
}
