package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/machine/machine/effects/internal/fence"
)

// A Block is one record of a file that holds several.
type Block struct {
	Heading string   `json:"heading"`
	Name    string   `json:"name"`
	Number  int      `json:"number"`
	Fields  Object   `json:"fields"`
	Notes   []string `json:"notes"`
}

// Blocks reads the records among the prose and headings of text.
func Blocks(text string) ([]Block, error) {
	blocks := []Block{}
	start := func(heading string) {
		b := Block{Heading: heading, Notes: []string{}}
		words := append(strings.Fields(heading), "", "")
		b.Name = strings.ToLower(strings.Trim(words[0], "*_:"))
		b.Number, _ = strconv.Atoi(strings.Trim(words[1], "*_:#."))
		blocks = append(blocks, b)
	}
	entries := scan(split(text, 1))
	for i, e := range entries {
		if e.err != nil {
			return nil, e.err
		}
		if e.heading {
			start(e.text)
			continue
		}
		if len(blocks) == 0 || !continues(blocks[len(blocks)-1], entries[i:]) {
			start("")
		}
		if b := &blocks[len(blocks)-1]; e.Key == "" {
			b.Notes = append(b.Notes, e.text)
		} else {
			b.Fields = append(b.Fields, e.Field)
		}
	}
	return blocks, nil
}

// continues reports whether entries[0] belongs to b.
func continues(b Block, entries []entry) bool {
	if !entries[0].gap {
		return !b.Fields.Has(entries[0].Key)
	}
	for i, e := range entries {
		if i > 0 && (e.gap || e.heading) {
			break
		}
		if b.Fields.Has(e.Key) {
			return false
		}
	}
	return b.Heading != ""
}

// Fields reads the `key: value` lines among the prose of text, which starts at line first.
// A key that is repeated or cannot be read is left out, and the first such fault is returned.
func Fields(text string, first int) (Object, error) {
	var (
		fields Object
		fault  error
		count  = map[string]int{}
	)
	for _, e := range scan(split(text, first)) {
		if e.Key == "" {
			continue
		}
		if count[e.Key]++; count[e.Key] > 1 {
			e.err = fmt.Errorf("line %d: key %q is repeated", e.line, e.Key)
		}
		if e.err == nil {
			fields = append(fields, e.Field)
		} else if fault == nil {
			fault = e.err
		}
	}
	return slices.DeleteFunc(fields, func(f Field) bool { return count[f.Key] > 1 }), fault
}

// An entry is a field, a heading or a line of prose.
type entry struct {
	Field
	line    int
	span    int // how many lines a field takes
	text    string
	heading bool
	gap     bool // a blank line precedes it
	torn    bool // its value is in a fence that is not closed
	err     error
}

func scan(lines []line) []entry {
	var (
		entries []entry
		gap     = true
		started bool // a field was seen under the current heading
		wrapped bool // the fields themselves are in a code fence
	)
	for len(lines) > 0 {
		l, used := lines[0], 1
		e := entry{line: l.n, text: l.text, gap: gap}
		gap = l.text == ""
		title := strings.TrimLeft(l.text, "#")
		marks, _ := fence.Cut(l.text)
		key, rest, bullet := cutLooseKey(l.text)
		switch {
		case l.idle():
			// Directly under a field, a single # starts a comment.
			if strings.HasPrefix(title, " ") && (strings.HasPrefix(l.text, "##") || e.gap) {
				e.heading, e.text, started = true, Uncomment(strings.TrimSpace(title)), false
				entries = append(entries, e)
			}
		case marks != "" && (wrapped || !started):
			wrapped = !wrapped
		case marks != "":
			block, _ := fenced(lines)
			e.text, used = dedent(block.Body), block.Span
			entries = append(entries, e)
		case key == "":
			entries = append(entries, e)
		default:
			bare := Uncomment(rest) == ""
			body := under(lines, bare && !bullet)
			e.Key, used, started = strings.ToLower(key), 1+len(body), true
			if block, found := fenced(lines[1:]); found && bare && !wrapped {
				e.Value, e.torn, used = dedent(block.Body), !block.Closed, 1+block.Span
			} else {
				e.Value, e.err = parseValue(rest, body, 0)
			}
			e.span = used
			entries = append(entries, e)
		}
		lines = lines[used:]
	}
	return entries
}

// cutLooseKey is cutKey for Markdown, where a key may be bold or a list item.
func cutLooseKey(s string) (key, rest string, bullet bool) {
	if after, ok := cutMarker(s); ok {
		s, bullet = after, true
	}
	for _, mark := range []string{"**", "`"} {
		if after, ok := strings.CutPrefix(s, mark); ok {
			s = strings.Replace(after, mark, "", 1)
		}
	}
	key, rest, _ = cutKey(s)
	return key, rest, bullet
}

// fenced gives the code fence that lines start with, and counts any blank lines before it into its span.
func fenced(lines []line) (fence.Block[line], bool) {
	blank := max(0, slices.IndexFunc(lines, func(l line) bool { return l.text != "" }))
	block, found := fence.Read(lines[blank:], func(l line) string { return l.text })
	block.Span += blank
	return block, found
}
