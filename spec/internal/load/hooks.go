package load

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

func (l *loader) hooks(v cue.Value, g *graph.Graph) {
	o := l.object(v, "#Hooks", "hooks")
	for _, e := range o {
		field, _ := l.definition("#Hooks").Field(e.name)
		l.conform(e.value, field, "hooks."+e.name)
		l.checkValue(e.value, "hooks."+e.name)
		if n, err := e.value.Int64(); err == nil && n < 0 {
			l.errs.Add(l.LabelPos(e.value), "", "hooks.%s cannot be negative", e.name)
		}
	}
	for _, name := range []string{"destructive", "reserved"} {
		for _, e := range cuex.Elements(o.get(name)) {
			if pattern, err := e.String(); err == nil && strings.TrimSpace(pattern) == "" {
				l.errs.Add(l.LabelPos(o.get(name)), `write a program and its words, as in "git reset --hard"`, "hooks.%s has an empty pattern", name)
			}
		}
	}
	if event := l.text(o, "on_destructive"); event != "" {
		l.checkDestructiveEvent(event, l.ValuePos(o.get("on_destructive")), g)
	}
}

func (l *loader) checkDestructiveEvent(event, pos string, g *graph.Graph) {
	blocks := slices.Clone(g.On)
	for _, s := range g.States {
		blocks = append(blocks, s.On...)
	}
	var events []string
	for _, b := range blocks {
		events = append(events, b.Event)
		if b.Event == event && b.Args != nil && slices.ContainsFunc(b.Args.Required, func(key string) bool { return key != "why" }) {
			l.errs.Add(b.Pos, "", "event %q is hooks.on_destructive, so it can require no data but why", event)
		}
	}
	if !slices.Contains(events, event) {
		l.errs.Add(pos, fault.Suggest(event, events), "hooks.on_destructive names %q, which no state takes", event)
	}
}

func (l *loader) drive(v cue.Value) {
	for _, e := range l.object(v, "#Drive", "drive") {
		field, _ := l.definition("#Drive").Field(e.name)
		l.conform(e.value, field, "drive."+e.name)
		l.checkValue(e.value, "drive."+e.name)
	}
	l.checkConstants(v, l.schema.LookupPath(cue.MakePath(cue.Def("#Drive"))), "drive")
	l.place(v, shape.Shape{Named: append(l.definition("#Drive").Members(), shape.Member{Name: "out", Shape: l.definition("#DriveOut")})})
}
