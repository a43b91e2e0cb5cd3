package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/machine/machine/effects/internal/fence"
	"github.com/machine/machine/effects/internal/record"
)

// An Item is one entry of a list.
type Item struct {
	Text    string `json:"text"`
	Plain   string `json:"plain"`
	Head    string `json:"head"`
	Checked bool   `json:"checked"`
	Depth   int    `json:"depth"`
}

// A Table holds its rows by the lower-case names of its columns.
type Table struct {
	Columns []string            `json:"columns"`
	Rows    []map[string]string `json:"rows"`
}

// collect adds the list items and tables among blocks.
func (s *Section) collect(blocks []ast.Node, source string, depth int) {
	for _, n := range blocks {
		switch n := n.(type) {
		case *ast.ListItem:
			if p, ok := n.FirstChild().(*ast.Paragraph); ok {
				s.Items = append(s.Items, newItem(sourceOf(p, source), depth))
			}
			s.collect(slices.Collect(n.Children()), source, depth+1)
		case *ast.List, *ast.Blockquote:
			s.collect(slices.Collect(n.Children()), source, depth)
		case *ast.CodeBlock:
			// A list that is indented too far is still meant as a list.
			if n.CodeBlockKind == ast.CodeBlockKindIndented {
				inner := n.Value.Str([]byte(source))
				s.collect(slices.Collect(parse(inner).Children()), inner, depth)
			}
		case *gfm.Table:
			s.Tables = append(s.Tables, newTable(n, source))
		}
	}
}

// sourceOf gives a block as typed, on one line. Rendering it would eat the stars of a glob.
func sourceOf(n ast.BlockNode, source string) string {
	var lines []string
	for _, segment := range n.Source() {
		lines = append(lines, strings.TrimSpace(source[segment.Start:segment.Stop]))
	}
	return strings.Join(lines, " ")
}

func newItem(text string, depth int) Item {
	it := Item{Text: text, Depth: depth}
	for box, checked := range map[string]bool{"[ ] ": false, "[] ": false, "[x] ": true, "[X] ": true} {
		if rest, ok := strings.CutPrefix(text, box); ok {
			it.Text, it.Checked = strings.TrimSpace(rest), checked
		}
	}
	text = Unbold(record.Uncomment(it.Text))
	it.Plain = strings.NewReplacer("`", "", `\_`, "_").Replace(text)
	it.Head = it.Plain
	if rest, ok := strings.CutPrefix(text, "`"); ok {
		it.Head, _, _ = strings.Cut(rest, "`")
		it.Head, _, _ = strings.Cut(it.Head, "::")
	} else {
		for _, mark := range []string{"::", ": ", " (", " - ", " – ", " — "} {
			it.Head, _, _ = strings.Cut(it.Head, mark)
		}
	}
	it.Head = strings.TrimSpace(it.Head)
	return it
}

// Unbold drops pairs of ** around words, and keeps those of a glob, which touch a slash.
func Unbold(s string) string {
	parts := strings.Split(s, "**")
	out := parts[0]
	for i := 1; i < len(parts); i++ {
		inner := parts[i]
		opens := out == "" || strings.HasSuffix(out, " ")
		if opens && i+1 < len(parts) && inner != "" && inner == strings.Trim(inner, "/ ") {
			i++
			out += inner + parts[i]
		} else {
			out += "**" + inner
		}
	}
	return out
}

func newTable(n *gfm.Table, source string) Table {
	cells := func(row ast.Node) (texts []string) {
		for cell := range row.Children() {
			text := sourceOf(cell.(*gfm.TableCell), source)
			texts = append(texts, Unbold(strings.NewReplacer(`\|`, "|", `\_`, "_", "`", "").Replace(text)))
		}
		return texts
	}
	t := Table{Rows: []map[string]string{}}
	for _, column := range cells(n.FirstChild()) {
		t.Columns = append(t.Columns, strings.ToLower(column))
	}
	if body := n.FirstChild().NextSibling(); body != nil {
		for row := range body.Children() {
			values := map[string]string{}
			for i, text := range cells(row) {
				values[t.Columns[i]] = text
			}
			t.Rows = append(t.Rows, values)
		}
	}
	return t
}

// Escape makes text safe as the body of a section: no line of it starts a heading,
// or a fence or HTML block that could swallow the next one.
func Escape(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		rest := strings.TrimLeft(line, " \t\u00a0")
		marks, _ := fence.Cut(rest)
		word := strings.Replace(strings.TrimSpace(rest), "•", "-", 1) // as Parse reads it
		underline := word != "" && (strings.Trim(word, "-") == "" || strings.Trim(word, "=") == "")
		if marks != "" || underline || strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "<") {
			line = line[:len(line)-len(rest)] + `\` + rest
		}
		b.WriteString(line)
	}
	return b.String()
}
