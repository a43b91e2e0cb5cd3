package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML starts a comment at the # of `Fix #12` or `grep 'a # b'`, which Uncomment keeps.
// So such a # is hidden from the parser, as a character that Unicode sets aside for a program's own use.
const (
	hiddenHash  = "\ufdd0"
	hiddenColon = "\ufdd1"
)

// lineEnds are those that the parser counts.
const lineEnds = "\n\u0085\u2028\u2029"

func unhide(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, hiddenHash, "#"), hiddenColon, ":")
}

// An ending is the kind of value that a line of YAML ends in.
type ending int

const (
	continued ending = iota // that of the line before
	plain                   // text with no quotes, or nothing
	inFlow                  // within brackets
	delimited               // any other, after which # always starts a comment
)

type yamlLine struct {
	text string
	ends ending
}

// hideHashes hides each # that is part of a value. Docs are what text gives as it is, or nil if it is not valid so.
func hideHashes(text string, docs []*yaml.Node) string {
	if !strings.Contains(text, "#") {
		return text
	}
	lines := []yamlLine{{ends: delimited}} // the parser counts from 1
	for _, line := range regexp.MustCompile("[^"+lineEnds+"]*["+lineEnds+"]?").FindAllString(text, -1) {
		lines = append(lines, yamlLine{text: line})
	}
	for _, doc := range docs {
		noteEndings(lines, doc.Content[0], doc.Content[0].Line)
	}
	var out strings.Builder
	var ends ending
	for _, line := range lines {
		ends = cmp.Or(line.ends, ends)
		start, end := keptHash(line.text)
		before, tail := line.text[:start], line.text[start:end]
		switch {
		case docs == nil && strings.ContainsAny(before, "[{"), ends == inFlow && endsInText(before):
			tail = strings.ReplaceAll(tail, "#", hiddenHash)
		case docs == nil, ends == plain:
			// Nor does the colon of `Fix #12: rows` end a key.
			tail = strings.ReplaceAll(strings.ReplaceAll(tail, "#", hiddenHash), ":", hiddenColon)
		}
		out.WriteString(before + tail + line.text[end:])
	}
	return out.String()
}

// noteEndings goes through n, whose key or list marker is on the line start.
func noteEndings(lines []yamlLine, n *yaml.Node, start int) {
	if n.Line >= len(lines) {
		return // an empty value at the end of the text
	}
	switch lines[start].ends = delimited; {
	case n.Style&yaml.FlowStyle != 0:
		lines[n.Line].ends = inFlow
	case n.Kind == yaml.ScalarNode && n.Style&^yaml.TaggedStyle == 0:
		lines[start].ends = plain
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			noteEndings(lines, pair[1], min(pair[0].Line, pair[1].Line))
		}
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			noteEndings(lines, item, markerLine(lines, item))
		}
	}
}

// markerLine finds the dash of a list item, which may be on a line above it.
func markerLine(lines []yamlLine, item *yaml.Node) int {
	for i := min(item.Line, len(lines)-1); i > 0; i-- {
		text := lines[i].text
		if i == item.Line {
			text = text[:min(item.Column-1, len(text))]
		}
		if strings.HasPrefix(strings.TrimLeft(text, " ?:"), "-") {
			return i
		}
	}
	return 0
}

// keptHash finds the part of a line that YAML would take for a comment and Uncomment would not.
func keptHash(line string) (start, end int) {
	line = strings.TrimRight(line, " \t"+lineEnds)
	value := strings.TrimLeft(line, " \t")
	if strings.HasPrefix(strings.TrimPrefix(value, "--- "), "#") {
		return 0, 0
	}
	for strings.HasPrefix(value, "- ") {
		value = strings.TrimLeft(value[1:], " ")
	}
	if _, rest, ok := cutKey(value); ok {
		value = rest
	}
	offset, kept := len(line)-len(value), Uncomment(value)
	for i := range len(kept) {
		if kept[i] == '#' && (i == 0 || kept[i-1] == ' ' || kept[i-1] == '\t' || kept[0] == '[') {
			return offset + i, offset + len(kept)
		}
	}
	return 0, 0
}

func endsInText(s string) bool {
	s = strings.TrimSpace(s)
	return s != "" && !strings.ContainsAny(s[len(s)-1:], `,:[]{}"'`)
}
