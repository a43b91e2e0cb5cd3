// Package markdown reads a Markdown document as front matter and named sections.
package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/machine/machine/effects/internal/record"
)

// A Document is parsed Markdown.
type Document struct {
	Front record.Object
	Title string

	source string
	parts  []part
}

// A part is a heading and the blocks up to the next one, of any level.
type part struct {
	heading    string
	level      int
	line       int // of start
	start, end int // the body's place in the source
	blocks     []ast.Node
}

// A Section is everything under the headings of one name.
type Section struct {
	Found   bool          `json:"found"`
	Heading string        `json:"heading"`
	Level   int           `json:"level"`
	Text    string        `json:"text"`
	Items   []Item        `json:"items"`
	Fields  record.Object `json:"fields"`
	Problem string        `json:"problem"`
	Tables  []Table       `json:"tables"`
}

// Parse reads text, whose lines end in \n.
func Parse(text string) (*Document, error) {
	lines := strings.Split(strings.ReplaceAll(text, "\u00a0", " "), "\n")
	for i, l := range lines {
		lines[i] = strings.TrimRight(l, " \t")
		if strings.HasPrefix(strings.TrimSpace(l), "•") {
			lines[i] = strings.Replace(lines[i], "•", "-", 1)
		}
	}
	front, err := CutFront(lines)
	if err != nil {
		return nil, fmt.Errorf("front matter: %w", err)
	}
	d := &Document{Front: front, source: strings.Join(lines, "\n") + "\n", parts: []part{{line: 1}}}
	for n := range parse(d.source).Children() {
		last := &d.parts[len(d.parts)-1]
		h, ok := n.(*ast.Heading)
		if !ok {
			last.blocks = append(last.blocks, n)
			continue
		}
		if next, ok := d.startPart(h, *last); ok {
			last.end = strings.LastIndexByte(d.source[:h.Pos()], '\n') + 1
			d.parts = append(d.parts, next)
			if h.Level == 1 && d.Title == "" {
				d.Title = next.heading
			}
		}
	}
	d.parts[len(d.parts)-1].end = len(d.source)
	return d, nil
}

func parse(source string) ast.Node {
	return parser.New(parser.WithExtensions(extension.NewTableParser())).ParseStringSource(source)
}

// startPart begins the part that h heads, unless h was not meant as a heading.
func (d *Document) startPart(h *ast.Heading, last part) (part, bool) {
	nextLine := func(pos int) int { return pos + strings.IndexByte(d.source[pos:], '\n') + 1 }
	p := part{heading: sourceOf(h, d.source), level: h.Level, start: nextLine(h.Pos())}
	if d.source[h.Pos()] != '#' {
		// Fields or prose above a rule only look like an underlined heading.
		if len(h.Source()) > 1 || strings.Contains(p.heading, ": ") {
			return p, false
		}
		p.start = nextLine(p.start)
	} else if h.Level == 1 && last.level > 1 && !strings.HasSuffix(d.source[:h.Pos()], "\n\n") {
		return p, false // a comment among fields
	}
	p.line = last.line + strings.Count(d.source[last.start:p.start], "\n")
	return p, true
}

// CutFront reads the front matter and blanks its lines, so that line numbers hold.
func CutFront(lines []string) (record.Object, error) {
	start := 0
	for start < len(lines) && lines[start] == "" {
		start++
	}
	if start == len(lines) || lines[start] != "---" {
		return nil, nil
	}
	for end := start + 1; end < len(lines); end++ {
		if lines[end] != "---" && lines[end] != "..." {
			continue
		}
		text := strings.Join(lines[:end], "\n") + "\n"
		clear(lines[:end+1])
		front, err := record.Mapping(text)
		if err != nil {
			// People write `title: Fix: blank rows`, which YAML forbids.
			if fields, again := record.Parse(text); again == nil {
				return fields, nil
			}
		}
		return front, err
	}
	return nil, errors.New("no closing --- line")
}

// Name gives the name by which a heading is looked up.
func Name(heading string) string {
	name := strings.ToLower(strings.Join(strings.Fields(strings.Trim(record.Uncomment(heading), "*_`: ")), " "))
	if name != heading {
		return Name(name) // so that a name is its own name
	}
	return name
}

// Names lists the names of the sections in order, each once.
func (d *Document) Names() []string {
	names, seen := []string{}, map[string]bool{}
	for _, p := range d.parts {
		if name := Name(p.heading); !seen[name] && (p.level > 0 || len(p.blocks) > 0) {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// bareName is a name without its number, its closing remark and the marks between its words.
func bareName(name string) string {
	if number, rest, ok := strings.Cut(name, " "); ok && strings.Trim(number, "0123456789.)") == "" {
		name = rest
	}
	name, _, _ = strings.Cut(name, " (")
	return strings.NewReplacer("-", " ", "_", " ").Replace(name)
}

// Section gathers what is under the headings with the given name or, if there are none, that bare name.
func (d *Document) Section(name string) Section {
	s := Section{Items: []Item{}, Tables: []Table{}}
	var all, own strings.Builder
	name = Name(name)
	exact := slices.Contains(d.Names(), name)
	line, firstLine := 0, 0
	for i := 0; i < len(d.parts); i++ {
		p := d.parts[i]
		if have := Name(p.heading); have != name && (exact || bareName(have) != name) {
			continue
		}
		if !s.Found {
			s.Found, s.Heading, s.Level = true, p.heading, p.level
			line, firstLine = p.line, p.line
		}
		body := d.source[p.start:p.end]
		own.WriteString(strings.Repeat("\n", p.line-line) + body)
		line = p.line + strings.Count(body, "\n")
		s.collect(p.blocks, d.source, 0)
		for p.level > 0 && i+1 < len(d.parts) && d.parts[i+1].level > p.level {
			i++
			s.collect(d.parts[i].blocks, d.source, 0)
		}
		all.WriteString(d.source[p.start:d.parts[i].end])
	}
	s.Text = strings.Trim(all.String(), "\n")
	var err error
	if s.Fields, err = record.Fields(unfold(own.String()), firstLine); err != nil {
		s.Problem = err.Error()
	}
	return s
}

// Lead gives the first paragraph, or the first item if a list comes sooner, on one line.
func (d *Document) Lead() string {
	for _, p := range d.parts {
		for _, n := range p.blocks {
			for ; n != nil; n = n.FirstChild() {
				if paragraph, ok := n.(*ast.Paragraph); ok {
					return sourceOf(paragraph, d.source)
				}
			}
		}
	}
	return ""
}
