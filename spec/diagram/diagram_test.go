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

func TestCrowdedArrowsBecomeNotes(t *testing.T) {
	s, err := spec.Load(spec.Source{Files: []spec.File{{Name: "s.cue", Text: `import "list"
name: "s", initial: "n0"
states: {
	for i in list.Range(0, 25, 1) {"n\(i)": on: {go: next: [{to: "n\(i+1)"}], undo: next: [{to: "n0"}]}}
	n25: final: true
}`}}})
	if err != nil {
		t.Fatal(err)
	}
	node := func(name string) spec.Node { return spec.Node{State: name} }
	path := []spec.Edge{{To: node("n0")}, {To: node("n1")}, {To: node("n2")}, {To: node("n0")}}
	d := New(&s.Graph, Options{Path: path})
	for _, got := range []string{d.Mermaid(), d.DOT()} {
		if strings.Count(got, "undo → n0") != 23 || strings.Count(got, "undo") != 24 || strings.Count(got, `"go"`) != 25 {
			t.Errorf("want a note for each undo but the one that was taken:\n%s", got)
		}
	}
	if got := New(&s.Graph, Options{All: true}).Mermaid(); strings.Contains(got, "→") {
		t.Errorf("want every arrow drawn:\n%s", got)
	}
}
