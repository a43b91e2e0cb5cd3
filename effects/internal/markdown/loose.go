package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/fence"
)

// A LineKind is the part that a line plays in loosely written text.
type LineKind int

// The kinds of line.
const (
	Prose LineKind = iota
	Heading
	ListItem
	Code
)

// A Line is a line of loosely written text, with any lines that continue it.
type Line struct {
	Kind     LineKind
	Text     string // without markers, bold marks, backticks or a heading's colon
	Indent   int
	Nested   bool // a heading that is an item, and ends where its nesting does
	Numbered bool // it had the caller's marker
}

// Loose reads text line by line. Pasted plans are often not Markdown: in that,
// "Steps:" is no heading, and "2. Test" after a line of prose is no item.
func Loose(text string, marker *regexp.Regexp) []Line {
	bullet := regexp.MustCompile(`^([-*+•]|\d+[.)])\s+(\[[ xX]?\]\s+)?`)
	hashes := regexp.MustCompile(`^#+\s+`)
	text = regexp.MustCompile(`\x1b\[[0-9;]*m`).ReplaceAllString(text, "") // colours, if copied from a terminal
	var (
		lines []Line
		open  bool // the last line is an item that the next may continue
	)
	for unread := codeLines(Unwrap(strings.ReplaceAll(text, "\u00a0", " "))); len(unread) > 0; {
		continues := open
		open = false
		if block, found := fence.Read(unread, func(l Line) string { return l.Text }); found {
			lines, unread = append(lines, slices.DeleteFunc(block.Body, isBlank)...), unread[block.Span:]
			continue
		}
		line, rest := unread[0], unread[0].Text
		line.Kind, unread = Prose, unread[1:]
		switch {
		case isBlank(line):
			continue
		case CutStart(&rest, hashes):
			line.Kind = Heading
		case CutStart(&rest, bullet):
			line.Kind = ListItem
		}
		rest = strings.TrimSpace(strings.ReplaceAll(Unbold(rest), "`", ""))
		if line.Numbered = CutStart(&rest, marker); line.Numbered && line.Kind == Prose {
			line.Kind = ListItem
		}
		var colon bool
		if line.Text, colon = strings.CutSuffix(rest, ":"); colon || rest == "" {
			line.Kind, line.Nested = Heading, line.Kind == ListItem && !line.Numbered
		}
		if line.Kind == Prose && continues && line.Indent > lines[len(lines)-1].Indent && !strings.Contains(rest, ": ") {
			lines[len(lines)-1].Text += " " + rest
			open = true
			continue
		}
		lines, open = append(lines, line), line.Kind == ListItem
	}
	return lines
}

// codeLines gives every line as it would be read within a fence.
func codeLines(text string) (lines []Line) {
	for raw := range strings.Lines(text) {
		rest := strings.TrimLeft(raw, "> \t")
		lines = append(lines, Line{Kind: Code, Text: strings.TrimSpace(rest), Indent: len(raw) - len(rest)})
	}
	return lines
}

// isBlank counts a rule as blank too.
func isBlank(l Line) bool { return strings.Trim(l.Text, "-*_= ") == "" }

// Unwrap removes a fence that is around the whole of text.
func Unwrap(text string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if marks, _ := fence.Cut(first); marks != "" && strings.HasSuffix(rest, marks) {
		return strings.TrimSuffix(rest, marks)
	}
	return text
}

// CutStart removes a match of re, which may be nil, from the start of s.
func CutStart(s *string, re *regexp.Regexp) bool {
	if re == nil {
		return false
	}
	at := re.FindStringIndex(*s)
	if at == nil || at[0] != 0 {
		return false
	}
	*s = strings.TrimSpace((*s)[at[1]:])
	return true
}
