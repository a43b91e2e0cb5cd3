package results

import (
	"cmp"
	"strconv"
	"strings"
)

// tap reads the Test Anything Protocol. A name is the description, under those of its parents
// or the comment that heads its group. The ordinal is never part of it.
type tap struct {
	origin
	points []point
	top    int  // how many of them are not indented
	header bool // the stream began with its version
	plan   int  // how many points were announced, or 0

	yaml      string // the indentation of the open YAML block, and its end
	comment   string // the latest that could head a group
	diagnosis bool   // comments now explain a failure
	grouped   bool   // a comment came before the first point
}

// maxUnframed bounds the memory for output that merely says "ok" very often.
const maxUnframed = 100_000

type point struct {
	result
	indent   int
	numbered bool
	parent   bool
}

func (t *tap) line(text string) {
	text = strings.TrimRight(text, " \t")
	trimmed := strings.TrimLeft(text, " \t")
	indent := len(text) - len(trimmed)
	if t.yaml != "" && strings.HasPrefix(text, strings.TrimSuffix(t.yaml, "...")) {
		t.detail(text, trimmed)
		return
	}
	t.yaml = ""
	switch {
	case trimmed == "---" && indent > 0 && len(t.points) > 0:
		t.yaml, t.diagnosis = text[:indent]+"...", false
	case strings.HasPrefix(text, "TAP version "):
		t.end()
		t.header = true
	case strings.HasPrefix(text, "1.."):
		t.planned(text[len("1.."):])
	case strings.HasPrefix(text, "Bail out!") && (t.header || t.plan > 0 || len(t.points) > 0):
		t.finish(true)
		t.cutShort("")
	case strings.HasPrefix(text, "# Subtest"):
		t.comment = ""
	case strings.HasPrefix(text, "# ") && !t.diagnosis:
		t.comment = strings.Clone(strings.TrimSpace(text[2:]))
	case strings.HasPrefix(trimmed, "ok"):
		t.point(indent, trimmed[len("ok"):], Passed)
	case strings.HasPrefix(trimmed, "not ok"):
		t.point(indent, trimmed[len("not ok"):], Failed)
	}
}

// detail reads a line of the YAML block that follows a point.
func (t *tap) detail(text, trimmed string) {
	last := &t.points[len(t.points)-1]
	switch {
	case text == t.yaml:
		t.yaml = ""
	case len(text)-len(trimmed) != len(t.yaml)-len("..."):
	case strings.HasPrefix(trimmed, "exitCode: ") && last.status == Failed: // a file, whose process failed
		last.status = Broken
	case trimmed == "type: 'suite'" && !last.parent && last.status == Passed: // a group of no tests
		last.status = Skipped
	}
}

func (t *tap) point(indent int, rest string, status Status) {
	if rest != "" && (rest[0] != ' ' || strings.HasPrefix(rest, "  \t")) { // the second is a package of go test
		return
	}
	rest = strings.TrimLeft(rest, " ")
	p := point{indent: indent}
	if after := strings.TrimLeft(rest, "0123456789"); after != rest && (after == "" || after[0] == ' ') {
		p.numbered, rest = true, after
	}
	if !p.numbered && !t.header && t.plan == 0 && len(t.points) >= maxUnframed {
		return
	}
	description, directive := splitDirective(strings.TrimPrefix(strings.TrimSpace(rest), "- "))
	p.name, p.status = cmp.Or(strings.Clone(description), "(unnamed)"), status
	if directive {
		p.status = Skipped
	}
	if len(t.points) == 0 {
		t.grouped = t.comment != ""
	}
	if indent == 0 {
		if t.top++; t.grouped && t.comment != "" {
			p.name = t.comment + " > " + p.name
		}
	}
	t.adopt(&p)
	// From version 13 on, a failure is explained in YAML.
	t.points, t.diagnosis = append(t.points, p), status == Failed && !t.header
}

// adopt puts the deeper points just before p under it. A parent of nothing that passed has not passed.
func (t *tap) adopt(p *point) {
	passed := false
	for i := len(t.points) - 1; i >= 0 && t.points[i].indent > p.indent; i-- {
		child := &t.points[i]
		if len(child.name) < maxName {
			child.name = p.name + " > " + child.name
		}
		if p.parent = true; p.status == Skipped {
			child.status = Skipped
		}
		passed = passed || child.status != Skipped
	}
	if p.parent && p.status == Passed && !passed {
		p.status = Skipped
	}
}

// splitDirective takes SKIP or TODO off a description, or the time that some runners put there.
func splitDirective(text string) (description string, directive bool) {
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '#':
			word := strings.ToLower(strings.TrimLeft(text[at+1:], " "))
			directive = strings.HasPrefix(word, "skip") || strings.HasPrefix(word, "todo")
			if directive || strings.HasPrefix(word, "time=") {
				text = text[:at]
			}
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(text, `\#`, "#")), directive
}

// planned reads the plan, which comes before all the points or after them.
func (t *tap) planned(rest string) {
	digits, reason, _ := strings.Cut(rest, " ")
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 || reason != "" && reason[0] != '#' {
		return
	}
	if t.plan > 0 {
		t.end()
	}
	if t.plan = n; n == 0 && reason != "" {
		t.add("", "(all)", Skipped)
	}
	if t.top > 0 || n == 0 {
		t.header = t.header && n > 0
		t.end()
	}
}

func (t *tap) end() {
	framed := t.header || t.plan > 0
	whole := !framed || t.plan > 0 && t.top == t.plan || !t.header && t.top == 0
	over := t.plan > 0 && t.top > t.plan
	t.finish(framed)
	if over {
		t.Fault(t.source, "has more tests than its plan says")
	} else if !whole {
		t.cutShort("")
	}
}

// finish gives up the points. Outside a TAP stream only a numbered one is known to be a test.
func (t *tap) finish(framed bool) {
	for _, p := range t.points {
		if p.status == Broken {
			t.add(p.name, "", Broken)
		} else if framed || p.numbered && p.indent == 0 {
			t.add("", p.name, p.status)
		}
	}
	*t = tap{origin: t.origin}
}
