package graph

import (
	"encoding/json"
	"fmt"

	"github.com/machine/machine/spec/data"
)

// Changes lists the settings, states, gates, rules and approvers in which next differs from g, one to a line.
func (g *Graph) Changes(next *Graph) []string {
	before, after := g.outline(), next.outline()
	var lines []string
	for _, m := range before {
		if now := after.Get(m.Key); now == nil {
			lines = append(lines, "removes "+m.Key)
		} else if string(now) != string(m.Value) {
			lines = append(lines, fmt.Sprintf("changes %s from %s to %s", m.Key, m.Value, now))
		}
	}
	for _, m := range after {
		if before.Get(m.Key) == nil {
			lines = append(lines, "adds "+m.Key)
		}
	}
	return lines
}

// outline names each part of g, with a value that changes when the part does.
func (g *Graph) outline() data.Object {
	var parts data.Object
	add := func(name, value string) { parts = parts.With(name, data.String(value)) }
	var flatten func(name string, value json.RawMessage)
	flatten = func(name string, value json.RawMessage) {
		fields, err := data.Parse(value)
		if err != nil {
			compact, _ := json.Marshal(value) // the loader made it
			parts = parts.With(name, compact)
		}
		for _, m := range fields {
			flatten(name+"."+m.Key, m.Value)
		}
	}
	flatten("settings", g.Settings)
	for _, s := range g.States {
		add("state "+s.Name, string(s.Kind))
		if s.Gate != nil {
			add("the gate of "+s.Name, "")
		}
	}
	for _, r := range g.Rules {
		add("rule "+r.Name, r.String())
	}
	for _, line := range g.Approvers {
		add("approver "+line, "")
	}
	return parts
}
