package spec

import "testing"

func TestEmptyDefaultKeepsItsAlternative(t *testing.T) {
	for schema, loads := range map[string]bool{
		"*{} | {[string]: int}": true,
		"*{} | {...}":           true,
		"{}":                    false,
		"*{} | {x?: int}":       true,
		"*{} | {y?: int}":       false,
	} {
		_, err := Load(Source{Files: []File{{Name: "s.cue", Text: `name: "s", initial: "a", vars: m: ` + schema + `
states: {a: on: go: next: [{when: vars.m.x == _|_, to: "z"}], z: final: true}`}}})
		if (err == nil) != loads {
			t.Errorf("%s: got %v", schema, err)
		}
	}
}
