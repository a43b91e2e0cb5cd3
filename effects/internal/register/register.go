// Package register reads, checks and edits a Markdown file of fields, tables and lists that people edit too.
// It works on the lines, so that all which is not edited stays as it was typed.
package register

import (
	"regexp"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/fence"
	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/effects/internal/record"
)

// A Register is a text, and what its Form makes of it. Lines are counted from 0.
type Register struct {
	form     Form
	lines    []string
	fields   []field
	sections map[string]*section
}

type field struct {
	line       int
	key, value string
}

type section struct {
	line, end int // its heading, and the line after the last that is not blank
	tables    []*table
	items     []item
}

type table struct {
	line    int // of its header
	columns []string
	rows    []row
}

type row struct {
	line  int
	typed []string
	cells Row
}

// A Row holds its cells by column, without markup.
type Row map[string]string

type item struct {
	line int
	text string
}

var (
	headingLine = regexp.MustCompile(`^(#{1,6})\s+(.*?)[\s#]*(?:<!--.*)?$`)
	fieldLine   = regexp.MustCompile("^(?:[-*+]\\s+)?[*_`]*([A-Za-z][\\w]*?)[*_`]*\\s*:[*_`]*(?:\\s+|$)(.*)")
	itemLine    = regexp.MustCompile(`^[-*+•]\s+(.*)`)
	ruleLine    = regexp.MustCompile(`^[\s:|–—-]*\|[\s:|–—-]*$`)
	cellText    = regexp.MustCompile(`(?:\\.|[^|])*\|`)
)

// Parse reads a text whose lines end in \n.
func Parse(text string, form Form) *Register {
	r := &Register{form: form, lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
	r.index()
	return r
}

// String gives the text as it now is.
func (r *Register) String() string { return strings.Join(r.lines, "\n") + "\n" }

func trim(line string) string { return strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " ")) }

// hidden counts the lines of the fenced block or comment that lines start with.
func hidden(lines []string) int {
	if b, ok := fence.Read(lines, trim); ok {
		return b.Span
	}
	if strings.HasPrefix(trim(lines[0]), "<!--") {
		return 1 + slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "-->") })
	}
	return 0
}

func (r *Register) index() {
	r.fields, r.sections = nil, map[string]*section{}
	head, level := true, 0
	in, inTable := new(section), false
	for i := 0; i < len(r.lines); i++ {
		line := trim(r.lines[i])
		if n := hidden(r.lines[i:]); n > 0 {
			i += n - 1
		} else if m := headingLine.FindStringSubmatch(line); m != nil {
			inTable = false
			if name := markdown.Name(m[2]); r.form.has(name) {
				if r.sections[name] == nil {
					r.sections[name] = &section{line: i}
				}
				in, head, level = r.sections[name], false, len(m[1])
			} else if len(m[1]) <= level {
				in = new(section)
			}
		} else if strings.Contains(line, "|") && i+1 < len(r.lines) && isRule(r.lines[i+1]) {
			t := &table{line: i}
			for _, name := range split(line) {
				t.columns = append(t.columns, strings.ToLower(plain(name)))
			}
			in.tables, inTable = append(in.tables, t), true
			i++
		} else if strings.HasPrefix(line, "|") || inTable && strings.Contains(line, "|") {
			in.addRow(i, line, r.form.Empty)
		} else {
			inTable = false
			if m := fieldLine.FindStringSubmatch(line); m != nil && head {
				r.fields = append(r.fields, field{i, strings.ToLower(m[1]), plain(strings.Trim(record.Uncomment(m[2]), `"' `))})
			} else if m := itemLine.FindStringSubmatch(line); m != nil {
				in.items = append(in.items, item{i, plain(m[1])})
			}
		}
		if line != "" {
			in.end = i + 1
		}
	}
}

func isRule(line string) bool { return ruleLine.MatchString(trim(line)) && strings.Contains(line, "-") }

// addRow counts a row that has come apart from its table as one of it, so that none is overlooked.
func (s *section) addRow(i int, line, empty string) {
	if len(s.tables) == 0 {
		s.tables = []*table{{line: i}}
	}
	t := s.tables[len(s.tables)-1]
	added := row{line: i, typed: split(line), cells: Row{}}
	for n, cell := range added.typed[:min(len(added.typed), len(t.columns))] {
		if cell = plain(cell); strings.Trim(cell, "-–—") == "" {
			cell = empty
		}
		added.cells[t.columns[n]] = cell
	}
	t.rows = append(t.rows, added)
}

// split gives the cells of a line as they were typed.
func split(line string) (cells []string) {
	line = strings.TrimPrefix(line, "|")
	if !strings.HasSuffix(line, "|") || strings.HasSuffix(line, `\|`) {
		line += "|"
	}
	for _, cell := range cellText.FindAllString(line, -1) {
		cells = append(cells, strings.TrimSuffix(cell, "|"))
	}
	return cells
}

var markup = strings.NewReplacer(`\|`, "|", `\_`, "_", "`", "", "**", "")

func plain(text string) string { return trim(markup.Replace(text)) }

// Field gives the value of a field, or "".
func (r *Register) Field(key string) string {
	if i := slices.IndexFunc(r.fields, func(f field) bool { return f.key == key }); i >= 0 {
		return r.fields[i].value
	}
	return ""
}

// Items gives the list items of a section.
func (r *Register) Items(name string) []string {
	texts := []string{}
	if s := r.sections[markdown.Name(name)]; s != nil {
		for _, it := range s.items {
			texts = append(texts, it.text)
		}
	}
	return texts
}

// Rows gives the rows of a table that fit, and those that they link to.
func (r *Register) Rows(name string, where Where) []Row {
	form := r.form.table(name)
	all, linked := r.rows(form), map[string]bool{}
	for _, row := range all {
		for _, link := range form.Links {
			for _, key := range link.keys(row.cells) {
				linked[key] = linked[key] || where.Fits(row.cells)
			}
		}
	}
	found := []Row{}
	for _, row := range all {
		if where.Fits(row.cells) || linked[form.key(row.cells)] {
			found = append(found, row.cells)
		}
	}
	return found
}

// tables leaves out those of a section that are someone's notes: they start with another column.
func (r *Register) tables(form Table) (own []*table) {
	if s := r.sections[markdown.Name(form.Section)]; s != nil {
		for _, t := range s.tables {
			if t.columns == nil || t.columns[0] == form.Columns[0] || slices.Contains(t.columns, form.Key) {
				own = append(own, t)
			}
		}
	}
	return own
}

func (r *Register) rows(form Table) (rows []row) {
	for _, t := range r.tables(form) {
		rows = append(rows, t.rows...)
	}
	return rows
}
