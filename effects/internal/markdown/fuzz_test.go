package markdown

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func seed(f *testing.F) {
	for _, text := range []string{
		"---\ntitle: Fix: rows\n---\n# Task\n## Files\n- [x] `a/**` (new)\n  1. **b**: c\n\n      - deep\n",
		"Steps\n=====\n| A | B |\n|---|---|\n| `x\\|y` | z |\n\n> - quoted\n\nkey: value\n# comment\n",
		"**STEPS:**\nprose\n2) Add `x`\n  more\n- Tests:\n  • make\nstep 3:\n```\ncode\n```",
		"edit: a.go:12, {b,c}/*.go -> 'd e' (why) - remark",
		"# 0\u2003#:",
		"text\n•",
		"\u00a0# Heading",
	} {
		f.Add(text)
	}
}

func FuzzParse(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(strings.ReplaceAll(text, "\r", "\n"))
		if err != nil {
			return
		}
		for _, name := range d.Names() {
			if !d.Section(name).Found {
				t.Fatalf("the section %q is listed, but not found", name)
			}
		}
	})
}

func FuzzEscape(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		source := "## A\n\n" + Escape(text) + "\n\n## B\n"
		d, err := Parse(source)
		if err != nil || !slices.Equal(d.Names(), []string{"a", "b"}) {
			t.Fatalf("the sections of\n%s\nare not a and b: %v", source, err)
		}
	})
}

func FuzzLists(f *testing.F) {
	seed(f)
	marker := regexp.MustCompile(`step \d+:`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range Loose(text, marker) {
			if strings.Contains(line.Text, "\n") {
				t.Fatalf("the line %q is several", line.Text)
			}
		}
		if paths, _ := Paths(text); slices.Contains(paths, "") {
			t.Fatalf("one of the paths %q is empty", paths)
		}
	})
}
