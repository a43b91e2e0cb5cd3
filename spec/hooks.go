package spec

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
)

// Hooks is what a harness hook holds a coding agent to. See #Hooks in the schema.
type Hooks struct {
	MaxBlocks     *int     `json:"max_blocks,omitempty"`
	OncePerTurn   bool     `json:"once_per_turn,omitempty"`
	IdleSeconds   int      `json:"idle_seconds,omitempty"`
	Remains       string   `json:"remains,omitempty"`
	NoQuestions   bool     `json:"no_questions,omitempty"`
	Destructive   []string `json:"destructive,omitempty"`
	OnDestructive string   `json:"on_destructive,omitempty"`
}

func (l *loader) hooks(v cue.Value, g *Graph) {
	o := l.object(v, "#Hooks", "hooks")
	for _, e := range o {
		field, _ := l.definition("#Hooks").field(e.name)
		l.conform(e.value, field, "hooks."+e.name)
		l.checkValue(e.value, "hooks."+e.name)
		if n, err := e.value.Int64(); err == nil && n < 0 {
			l.errs.add(l.labelPos(e.value), "", "hooks.%s cannot be negative", e.name)
		}
	}
	for _, e := range elements(o.get("destructive")) {
		if pattern, err := e.String(); err == nil && strings.TrimSpace(pattern) == "" {
			l.errs.add(l.labelPos(o.get("destructive")), `write a program and its words, as in "git reset --hard"`, "hooks.destructive has an empty pattern")
		}
	}
	if event := l.text(o, "on_destructive"); event != "" {
		l.checkDestructiveEvent(event, l.valuePos(o.get("on_destructive")), g)
	}
}

func (l *loader) checkDestructiveEvent(event, pos string, g *Graph) {
	blocks := slices.Clone(g.On)
	for _, s := range g.States {
		blocks = append(blocks, s.On...)
	}
	var events []string
	for _, b := range blocks {
		events = append(events, b.Event)
		if b.Event == event && b.Args != nil && slices.ContainsFunc(b.Args.Required, func(key string) bool { return key != "why" }) {
			l.errs.add(b.Pos, "", "event %q is hooks.on_destructive, so it can require no data but why", event)
		}
	}
	if !slices.Contains(events, event) {
		l.errs.add(pos, Suggest(event, events), "hooks.on_destructive names %q, which no state takes", event)
	}
}
