package plans

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/machine/machine/effects/internal/fence"
)

// The ranks below those of the six levels of heading.
const (
	markedRank = 7 + iota
	labelRank
	leadInRank
)

type line struct {
	text   string // without indentation and quote marks
	indent int
	source string
}

func split(text string) (lines []line) {
	for raw := range strings.SplitSeq(text, "\n") {
		rest := strings.TrimLeft(raw, "> \t")
		margin := raw[:len(raw)-len(rest)]
		lines = append(lines, line{strings.TrimSpace(rest), len(margin) + 3*strings.Count(margin, "\t"), raw})
	}
	return lines
}

func isRule(text string) bool { return strings.Trim(text, "-*_=─━|: ") == "" }

// scan gives the nodes of a document in a row. It goes by lines, because pasted plans are often not Markdown:
// in that, "Steps:" is no heading, and "2. Test" after a line of prose is no item.
func (w *Words) scan(lines []line) (nodes []*node) {
	for i := 0; i < len(lines); i++ {
		text, below := lines[i].text, ""
		if i+1 < len(lines) {
			below = lines[i+1].text
		}
		n := &node{raw: text, first: i + 1, last: i + 1, indent: lines[i].indent}
		var above *node
		if len(nodes) > 0 && nodes[len(nodes)-1].last == i {
			above = nodes[len(nodes)-1]
		}
		if marks, _ := fence.Cut(text); marks != "" {
			if !readCode(n, lines[i:]) {
				continue
			}
			i = n.last - 1
		} else if isRule(text) || text[0] == '|' && below != "" && isRule(below) && strings.Contains(below, "|") {
			continue
		} else if m := syntax().hashes.FindStringSubmatch(text); m != nil {
			n.kind, n.rank, n.raw = heading, len(m[1]), m[2]
		} else if text[0] == '|' {
			n.kind, n.raw = row, cells(text)
		} else if readItem(n) {
			n.kind = item
		} else if above == nil && len(below) > 2 && strings.Trim(below, "=") == "" {
			n.kind, n.rank = heading, 1
		} else if above == nil && len(below) > 2 && strings.Trim(below, "-") == "" && !strings.ContainsAny(text, ":.") {
			n.kind, n.rank = heading, 2
		} else if (above == nil || above.kind == code || w.isLabel(above)) && !strings.Contains(text, "`") && w.isBareCommand(text) {
			n.kind, n.raw, n.body = code, "", []string{text}
		} else if w.continues(above, n) {
			above.raw, above.last = above.raw+" "+text, n.last
			continue
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// readCode makes n the block that lines start with. A fence that is never closed hides nothing.
func readCode(n *node, lines []line) bool {
	open, language := fence.Cut(lines[0].text)
	depth := 0
	end := slices.IndexFunc(lines, func(l line) bool {
		// A sample of Markdown often holds fences as long as its own.
		if marks, label := fence.Cut(l.text); strings.HasPrefix(marks, open) && (label != "" || depth == 0) {
			depth++
		} else if strings.HasPrefix(marks, open) {
			depth--
		}
		return depth == 0
	})
	if end < 0 {
		return false
	}
	n.kind, n.raw, n.last = code, strings.ToLower(language), n.first+end
	margin, _, _ := strings.Cut(lines[0].source, open)
	for _, l := range lines[1:end] {
		n.body = append(n.body, strings.TrimPrefix(l.source, margin))
	}
	return true
}

func readItem(n *node) (found bool) {
	if m := syntax().bullet.FindStringSubmatch(n.raw); m != nil {
		n.number, n.raw, found = m[1], n.raw[len(m[0]):], true
	}
	if m := syntax().box.FindStringSubmatch(n.raw); m != nil {
		n.boxed, n.ticked, n.raw, found = true, strings.EqualFold(m[1], "x"), n.raw[len(m[0]):], true
	}
	return found
}

// cells words a table's row as an item, without a first cell that only numbers it.
func cells(text string) string {
	var kept []string
	for i, cell := range strings.Split(strings.Trim(strings.ReplaceAll(text, `\|`, "\x00"), "|"), "|") {
		if cell = strings.TrimSpace(cell); cell != "" && (i > 0 || len(plain(cell)) > 3) {
			kept = append(kept, strings.ReplaceAll(cell, "\x00", "|"))
		}
	}
	return strings.Join(kept, " — ")
}

// continues reports whether the prose n is the rest of the line above it.
func (w *Words) continues(above, n *node) bool {
	const longest = 2000 // a paragraph is copied for each line that it gains
	switch {
	case above == nil, above.kind != item && above.kind != prose, len(above.raw) > longest:
		return false
	case syntax().field.MatchString(n.raw), w.isLabel(n) && n.indent <= above.indent && !startsLow(n.raw):
		return false
	case above.kind == prose:
		return !w.isLabel(above) && !syntax().field.MatchString(above.raw) && !w.Marker.in(plain(n.raw))
	}
	return n.indent > above.indent || startsLow(n.raw) && !w.isLabel(n) && !w.Marker.in(n.raw)
}

func startsLow(text string) bool {
	c, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(c)
}

func (w *Words) isLabel(n *node) bool {
	if n.first < n.last { // wrapped, so no mere name
		return strings.HasSuffix(strings.TrimRight(n.raw, "*"), ":")
	}
	text := plain(n.raw)
	bold := strings.HasPrefix(n.raw, "**") && strings.Index(n.raw[2:], "**") == len(n.raw)-4
	return bold || strings.HasSuffix(text, ":") || w.Marker.in(text) || w.role(nameOf(text), Pattern.is) != unknown
}

// nest puts each node under the section or item that it belongs to.
func (w *Words) nest(nodes []*node) *node {
	root := &node{kind: heading}
	open := []*node{root}
	top := func() *node { return open[len(open)-1] }
	closeWhile := func(ends func(*node) bool) {
		for len(open) > 1 && ends(top()) {
			open = open[:len(open)-1]
		}
	}
	for _, n := range nodes {
		closeWhile(func(o *node) bool { return o.kind == item && (n.kind == heading || o.indent >= n.indent) })
		if n.kind == prose && top().kind != item && w.isLabel(n) {
			n.kind = label
		} else if n.kind == prose && strings.HasSuffix(plain(n.raw), ":") {
			n.kind, n.indent = item, n.indent-1 // a label within an item heads what is level with it
		}
		if n.kind != code {
			w.describe(n)
		}
		if n.kind == label {
			n.rank = rankOf(n, top())
		}
		if n.isSection() {
			closeWhile(func(o *node) bool { return o.rank >= n.rank })
		} else if at := resumed(open, n); at >= 0 {
			open = open[:at+1]
		}
		top().kids = append(top().kids, n)
		for _, o := range open {
			o.last = n.last
		}
		if n.isSection() || n.kind == item {
			open = append(open, n)
		}
	}
	return root
}

func rankOf(n, within *node) int {
	switch {
	case n.marker != "":
		return markedRank
	case n.role == unknown && (within.rank == leadInRank || within.rank == labelRank && !slices.ContainsFunc(within.kids, isListed)):
		return leadInRank
	}
	return labelRank
}

func isListed(n *node) bool { return n.kind != prose }

// resumed gives the place in open of the section whose numbered list n goes on with after a label, or -1.
func resumed(open []*node, n *node) int {
	for at := len(open) - 1; at >= 0 && n.kind == item && n.number != "" && open[at].isSection(); at-- {
		for _, kid := range slices.Backward(open[at].kids) {
			if kid.kind == item && kid.number != "" {
				if last, _ := strconv.Atoi(kid.number); strconv.Itoa(last+1) == n.number {
					return at
				}
				break
			}
		}
		if open[at].kind == heading {
			break
		}
	}
	return -1
}
