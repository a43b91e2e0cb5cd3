package diagram

import (
	"strings"
	"testing"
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
