package plans

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/machine/machine/effects/internal/markdown"
)

type kind int

const (
	prose kind = iota
	heading
	label // a line that serves as a heading: bold, or ending in a colon, or just a known name
	item
	row
	code
)

// A node is a part of a document, with what stands under it.
type node struct {
	kind        kind
	raw         string   // on one line, without its bullet or # marks; of code, the fence's label
	body        []string // of code
	first, last int      // lines, with the kids
	indent      int
	rank        int // a section ends at the next one whose rank is no higher
	kids        []*node

	text   string // raw without markup, number and marker
	name   string // text as sections are looked up
	role   role
	rest   string // of a line such as "Test: make", what follows the colon
	number string // "2" of "2." or "Task 2:"
	marker string // "task"
	boxed  bool
	ticked bool
}

func (n *node) isSection() bool { return n.kind == heading || n.kind == label }

// setApart reports whether n holds something other than work.
func (n *node) setApart() bool { return n.role == forChecks || n.role == aside }

// under visits what is under n in order, and enters each node for which enter holds.
func (n *node) under(enter func(*node) bool) iter.Seq[*node] {
	var walk func(*node, func(*node) bool) bool
	walk = func(n *node, yield func(*node) bool) bool {
		for _, kid := range n.kids {
			if !yield(kid) || enter(kid) && !walk(kid, yield) {
				return false
			}
		}
		return true
	}
	return func(yield func(*node) bool) { walk(n, yield) }
}

func all(*node) bool { return true }

func filter(nodes []*node, keep func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !keep(n) })
}

// syntax is compiled on first use, which spares every other command.
var syntax = sync.OnceValue(func() (s struct {
	bullet, box, number, hashes, link, span, field, unseen, quoted, file *regexp.Regexp
}) {
	s.bullet = regexp.MustCompile(`^(?:[-*+•◦☐☑□]|(\d{1,3})[.)])\s+`)
	s.box = regexp.MustCompile(`^\[([ xX~/-]?)\]\\?\*?\s+`)
	s.number = regexp.MustCompile(`^(?:(\d{1,3}(?:\.\d+)+)\.?|(\d{1,3}|[A-Z])[.)]|(\d{1,3})\s*[:—–])\s+`)
	s.hashes = regexp.MustCompile(`^(#{1,6})\s+(.*?)(\s+#+)?$`)
	s.link = regexp.MustCompile(`\[([^\[\]]+)\]\([^() ]*\)`)
	s.span = regexp.MustCompile("`([^`]+)`")
	s.field = regexp.MustCompile(`^[*_]*\pL[\pL /-]{0,30}[*_]*:[*_]*(\s|$)`)
	s.unseen = regexp.MustCompile(`\x1b\[[0-9;]*m|(?m:^<!--(?s:.*?)-->)`)
	s.quoted = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	s.file = regexp.MustCompile(`[\w-]+\.[A-Za-z]\w*`)
	return s
})

func plain(raw string) string {
	text := syntax().link.ReplaceAllString(raw, "$1")
	return strings.TrimSpace(strings.ReplaceAll(markdown.Unbold(text), "`", ""))
}

func isOrnament(c rune) bool {
	return unicode.IsSpace(c) || c > unicode.MaxLatin1 && unicode.In(c, unicode.So, unicode.Mn, unicode.Cf)
}

// nameOf is a heading in lower case, without ornaments and a closing remark.
func nameOf(text string) string {
	text, _, _ = strings.Cut(strings.ToLower(text), " (")
	return strings.TrimFunc(text, func(c rune) bool { return isOrnament(c) || strings.ContainsRune("*_:", c) })
}

// describe fills in what follows from the raw text of n.
func (w *Words) describe(n *node) {
	n.text = strings.TrimFunc(plain(n.raw), isOrnament)
	if m := syntax().number.FindStringSubmatch(n.text); m != nil {
		n.number, n.text = m[1]+m[2]+m[3], n.text[len(m[0]):]
	}
	w.cutMarker(n)
	n.name = nameOf(n.text)
	key, _, keyed := strings.Cut(n.text, ":")
	switch {
	case n.marker != "":
	case n.isSection():
		// A sentence that leads into a list may hold any word.
		if n.role = w.role(n.name, Pattern.is); n.role == unknown && (n.kind == heading || len(strings.Fields(n.name)) < 5) {
			n.role = w.role(n.name, Pattern.in)
		}
	case keyed:
		if n.role = w.role(nameOf(key), Pattern.is); n.role != unknown {
			_, n.rest, _ = strings.Cut(n.raw, ":")
			n.name, n.rest = nameOf(key), strings.TrimLeft(n.rest, "*_ ")
		}
	}
	n.text = strings.TrimSuffix(n.text, ":")
}

func (w *Words) cutMarker(n *node) {
	text := n.text
	if words := strings.SplitN(text, " ", 3); n.kind == heading && len(words) == 3 && !w.Marker.in(text) {
		text = words[0] + " " + words[1] + ": " + words[2] // a heading needs no colon after its number
	}
	if !w.Marker.in(text) {
		return
	}
	m := w.Marker.re.FindStringSubmatch(text)
	if len(m) < 3 || m[0] == "" || !strings.HasPrefix(text, m[0]) {
		return
	}
	n.marker, n.number = strings.ToLower(m[1]), m[2]
	if remark, ok := strings.CutPrefix(text[len(m[0])-1:], "("); ok {
		// "Phase 4 (future): Export" is no step of this plan.
		if remark, _, _ = strings.Cut(remark, ")"); w.Aside.is(remark) {
			n.role = aside
		}
	} else if title := strings.TrimLeft(text[len(m[0]):], " :.)-–—"); title != "" {
		n.text = title
	}
}
