package diagram

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/machine/machine/spec"
)

const pathColour = "#1a66d2"

// A look is how a kind of box is drawn.
type look struct{ mermaid, dot, fill string }

func (b *box) look() look {
	switch b.kind {
	case startKind:
		return look{`(("%s"))`, `shape=circle, margin=0.02, style="filled"`, "#ffffff"}
	case anyKind:
		return look{`>"%s"]`, `shape=box, style="filled,dashed"`, "#ffffff"}
	case gateKind:
		return look{`{{"%s"}}`, `shape=hexagon, margin=0.02, style="filled,bold"`, "#ffd166"}
	case spec.Final:
		return look{`(["%s"])`, `shape=box, peripheries=2, style="filled,rounded"`, "#d9d9d9"}
	case spec.Awaiting:
		return look{`[["%s"]]`, `shape=component, style="filled"`, "#e6dcf5"}
	case spec.Automatic:
		return look{`["%s"]`, `shape=box, style="filled"`, "#ffffff"}
	}
	return look{`("%s")`, `shape=box, style="filled,rounded"`, "#dcebfa"}
}

func (b *box) text() string {
	if b.current {
		return b.label + " (now)"
	}
	return b.label
}

// Mermaid writes d as a flowchart.
func (d *Diagram) Mermaid() string {
	var out, classes strings.Builder
	spacing, font := `"rankSpacing": 30, "padding": 8`, "13px"
	if d.crowded {
		spacing, font = `"rankSpacing": 18, "padding": 4, "wrappingWidth": 400`, "12px"
	}
	out.WriteString(`%%{init: {"flowchart": {"nodeSpacing": 20, ` + spacing + `}, "themeVariables": {"fontSize": "` + font + `"}}}%%` + "\nflowchart TD\n")
	styled := map[spec.Kind]bool{}
	for _, b := range d.boxes {
		text := mermaidText(b.text())
		for _, n := range b.notes {
			text += "<br><small>" + mermaidText(n.String()) + "</small>"
		}
		fmt.Fprintf(&out, "  %s"+b.look().mermaid+":::%s\n", b.id, text, b.kind)
		if !styled[b.kind] {
			styled[b.kind] = true
			fmt.Fprintf(&classes, "  classDef %s fill:%s,stroke:#555,color:#000\n", b.kind, b.look().fill)
		}
		if b.visited {
			fmt.Fprintf(&classes, "  style %s stroke:%s,stroke-width:3px\n", b.id, pathColour)
		}
	}
	for i, a := range d.arrows {
		link, lines := "-->", a.lines()
		if a.from.kind == anyKind {
			link = "-.->"
		}
		for i := range lines {
			lines[i] = mermaidText(lines[i])
		}
		if lines != nil {
			link += `|"` + strings.Join(lines, "<br>") + `"|`
		}
		fmt.Fprintf(&out, "  %s %s %s\n", a.from.id, link, a.to.id)
		if a.taken {
			fmt.Fprintf(&classes, "  linkStyle %d stroke:%s,stroke-width:3px\n", i, pathColour)
		}
	}
	return out.String() + classes.String()
}

// mermaidText writes as an entity whatever Mermaid could read as syntax, HTML or Markdown.
func mermaidText(s string) string {
	var out strings.Builder
	runes := []rune(s)
	word := func(i int) bool {
		return 0 <= i && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if word(i) || strings.ContainsRune(" ,:()→", r) || strings.ContainsRune("_-.", r) && word(i-1) && word(i+1) && !strings.Contains(s, "www.") {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

// DOT writes d for Graphviz.
func (d *Diagram) DOT() string {
	var out strings.Builder
	fmt.Fprintf(&out, "digraph %s {\n", dotText(d.name))
	gap, font := 0.3, 12
	if d.crowded {
		gap, font = 0.1, 8
	}
	fmt.Fprintf(&out, "  graph [nodesep=%[1]g, ranksep=%[1]g]\n  node [fontname=Helvetica, fontsize=%d, height=0.35]\n", gap, font)
	out.WriteString("  edge [fontname=Helvetica, fontsize=10, color=\"#555555\", arrowsize=0.8]\n")
	marked := map[bool]string{true: fmt.Sprintf(", color=%q, penwidth=3", pathColour)}
	for _, b := range d.boxes {
		text := b.text()
		for _, n := range b.notes {
			text += "\n" + n.String()
		}
		fmt.Fprintf(&out, "  %s [label=%s, %s, fillcolor=%q%s]\n", b.id, dotText(text), b.look().dot, b.look().fill, marked[b.visited])
	}
	for _, a := range d.arrows {
		style := ""
		if a.from.kind == anyKind {
			style = ", style=dashed"
		}
		fmt.Fprintf(&out, "  %s -> %s [label=%s%s%s]\n", a.from.id, a.to.id, dotText(strings.Join(a.lines(), "\n")), style, marked[a.taken])
	}
	return out.String() + "}\n"
}

func dotText(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(s) + `"`
}
