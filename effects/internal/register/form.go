package register

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/markdown"
)

// A Form says what a register must hold. Its schema is #Form in spec/effects.
type Form struct {
	Empty  string           `json:"empty"`
	Fields map[string]Field `json:"fields"`
	Tables []Table          `json:"tables"`
	Lists  []List           `json:"lists"`
}

// A Kind is what a value must be, as a pattern and in words.
type Kind struct {
	Match Pattern `json:"match"`
	Want  string  `json:"want"`
}

// A Field is a line ahead of the sections.
type Field struct {
	Kind
	Required bool `json:"required"`
}

// A Table is the one of a section.
type Table struct {
	Section  string   `json:"section"`
	Required bool     `json:"required"`
	Columns  []string `json:"columns"`
	Key      string   `json:"key"`
	Rules    []Rule   `json:"rules"`
	Links    []Link   `json:"links"`
	Limits   []Limit  `json:"limits"`
}

// A Rule says what the rows that fit must hold.
type Rule struct {
	Where Where           `json:"where"`
	Need  map[string]Kind `json:"need"`
}

// A Link is a column that names other rows by their keys.
type Link struct {
	Rule
	Column string   `json:"column"`
	Keys   Pattern  `json:"keys"`
	Same   []string `json:"same"`
	Later  bool     `json:"later"`
}

// A Limit keeps the number in one column within a number in another.
type Limit struct {
	Column string  `json:"column"`
	By     string  `json:"by"`
	Number Pattern `json:"number"`
}

// A List is the items of a section. Those that fit Where must be of its kind.
type List struct {
	Kind
	Section string  `json:"section"`
	Where   Pattern `json:"where"`
}

// A Pattern is a regular expression that ignores case. The zero one fits anything.
type Pattern struct{ whole, part *regexp.Regexp }

// UnmarshalText compiles the pattern.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	if p.part, err = regexp.Compile("(?i)" + string(text)); err == nil {
		p.whole, err = regexp.Compile("^(?i:" + string(text) + ")$")
	}
	return err
}

// Fits reports whether the whole text matches.
func (p Pattern) Fits(text string) bool { return p.whole == nil || p.whole.MatchString(text) }

// Where picks rows by their cells.
type Where map[string]Pattern

// Fits reports whether each of the cells that w names does.
func (w Where) Fits(cells Row) bool {
	for column, p := range w {
		if !p.Fits(cells[column]) {
			return false
		}
	}
	return true
}

// said tells how a row fits.
func (w Where) said(cells Row) string {
	var parts []string
	for _, column := range slices.Sorted(maps.Keys(w)) {
		parts = append(parts, column+" is "+cells[column])
	}
	if parts == nil {
		return ""
	}
	return "where " + strings.Join(parts, " and ") + ", "
}

func (f Form) has(name string) bool {
	return f.table(name).Section != "" || slices.ContainsFunc(f.Lists, func(l List) bool { return markdown.Name(l.Section) == name })
}

func (f Form) table(name string) Table {
	for _, t := range f.Tables {
		if markdown.Name(t.Section) == markdown.Name(name) {
			return t
		}
	}
	return Table{}
}

func (t Table) key(cells Row) string { return strings.ToUpper(cells[t.Key]) }

func (l Link) keys(cells Row) []string {
	return l.Keys.part.FindAllString(strings.ToUpper(cells[l.Column]), -1)
}
