// Package view holds what the use cases give back: each result's JSON shape, and its text for people.
package view

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"
)

// A Result encodes as what --json prints.
type Result interface {
	// Text is its lines for a person. They have yet to be made [Printable].
	Text() string
}

// lines gathers a text.
type lines []string

func (l *lines) add(format string, args ...any) {
	*l = append(*l, strings.TrimRight(fmt.Sprintf(format, args...), "\r\n"))
}

func (l lines) String() string { return strings.Join(l, "\n") }

// Printable keeps users' text and commands' output from steering a terminal.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if c != '\n' && c != '\t' && (unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c)) {
			return unicode.ReplacementChar
		}
		return c
	}, strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
}

// Table lines some rows up.
func Table(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(table, OneLine(cell), "\t")
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	var out lines
	for line := range strings.Lines(text.String()) {
		out.add("%s", strings.TrimSpace(line))
	}
	return out.String()
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
}

// OneLine makes any text fit a line of a list.
func OneLine(text string) string {
	const most = 160
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}

// Clip cuts text to at most limit bytes.
func Clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(0, limit-len(mark))], "") + mark
}
