package markdown

import (
	"regexp"
	"strings"

	"github.com/machine/machine/effects/internal/record"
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
		fence string
		open  bool // the last line is an item that the next may continue
	)
	for raw := range strings.Lines(unwrap(strings.ReplaceAll(text, "\u00a0", " "))) {
		rest := strings.TrimLeft(raw, "> \t")
		line := Line{Indent: len(raw) - len(rest)}
		rest = strings.TrimSpace(rest)
		continues := open
		open = false
		marks, _ := record.Fence(rest)
		switch {
		case strings.Trim(rest, "-*_= ") == "":
			continue
		case marks != "" && fence == "":
			fence = marks
			continue
		case fence != "" && strings.HasPrefix(marks, fence):
			fence = ""
			continue
		case fence != "":
			lines = append(lines, Line{Kind: Code, Text: rest, Indent: line.Indent})
			continue
		case CutStart(&rest, hashes):
			line.Kind = Heading
		case CutStart(&rest, bullet):
			line.Kind = ListItem
		}
		rest = strings.TrimSpace(strings.ReplaceAll(unbold(rest), "`", ""))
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

// unwrap removes a fence that is around the whole of text.
func unwrap(text string) string {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if marks, _ := record.Fence(first); marks != "" && strings.HasSuffix(rest, marks) {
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
