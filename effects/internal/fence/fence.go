// Package fence finds Markdown's fenced blocks of code.
package fence

import (
	"slices"
	"strings"
)

// Cut splits a line that opens or closes a fence into its marks and label. Other lines have no marks.
func Cut(line string) (marks, label string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	label = strings.TrimLeft(line, line[:1])
	if strings.Contains(label, "`") {
		return "", ""
	}
	return line[:len(line)-len(label)], strings.TrimSpace(label)
}

// A Block is a fence and the lines in it.
type Block[Line any] struct {
	Label  string
	Body   []Line
	Closed bool // if not, it runs to the end
	Span   int  // how many lines it takes, with its marks
}

// Read gives the block that lines start with, if they start with one.
// Marks are sought at the start of text(line), which so decides what may stand before them.
func Read[Line any](lines []Line, text func(Line) string) (b Block[Line], found bool) {
	if len(lines) == 0 {
		return b, false
	}
	open, label := Cut(text(lines[0]))
	if open == "" {
		return b, false
	}
	b = Block[Line]{Label: label, Body: lines[1:], Span: len(lines)}
	end := slices.IndexFunc(b.Body, func(line Line) bool {
		marks, label := Cut(text(line))
		return label == "" && strings.HasPrefix(marks, open)
	})
	if end >= 0 {
		b.Body, b.Closed, b.Span = b.Body[:end], true, end+2
	}
	return b, true
}

// LevelWith is a text for [Read] that sees no marks which are indented further than model.
// Those are part of a value, such as a YAML `|` block.
func LevelWith(model string) func(line string) string {
	margin := indent(model)
	return func(line string) string {
		if indent(line) > margin {
			return ""
		}
		return strings.TrimSpace(line)
	}
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
