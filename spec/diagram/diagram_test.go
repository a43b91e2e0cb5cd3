package diagram

import (
	"strings"
	"testing"

	"github.com/machine/machine/spec"
)

// Names that a spec allows can still be Markdown, and a Graph may come from elsewhere.
func TestLabelsStayText(t *testing.T) {
	const hostile = `"] _a_ 1. <b>|\ &x; b_c-d é`
	from := &box{id: "a", label: hostile, kind: "waiting"}
	d := Diagram{name: hostile, boxes: []*box{from}, arrows: []*arrow{{from: from, to: from, labels: []string{hostile}}}}
	if want := `"#34;#93; #95;a#95; 1#46; #60;b#62;#124;#92; #38;x#59; b_c-d é"`; strings.Count(d.Mermaid(), want) != 2 {
		t.Errorf("want %s twice in\n%s", want, d.Mermaid())
	}
	if want := `"\"] _a_ 1. <b>|\\ &amp;x; b_c-d é"`; strings.Count(d.DOT(), want) != 3 {
		t.Errorf("want %s three times in\n%s", want, d.DOT())
	}
}

func TestJunctionsStay(t *testing.T) {
	s, err := spec.Load(spec.Source{Files: []spec.File{{Name: "s.cue", Text: `name: "s", initial: "first"
states: {
	for n in ["a", "b", "c", "d"] {(n): on: go: next: [{to: "step_\(n)"}], "step_\(n)": next: [{to: "hub"}]}
	first: next: [{to: "a"}]
	hub: next: [for n in ["a", "b", "c", "d"] {when: run.id == n, to: n}, {to: "end"}]
	end: final: true
}`}}})
	if err != nil {
		t.Fatal(err)
	}
	got := New(&s.Graph, Options{}).Mermaid()
	if !strings.Contains(got, `s_d -->|"go"| s_hub`) || strings.Contains(got, "step_") || strings.Count(got, "-->") != 10 {
		t.Errorf("want only the hub to stay:\n%s", got)
	}
}
