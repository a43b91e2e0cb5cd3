package register

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/machine/machine/effects/internal/markdown"
)

// A Fault is what is wrong with a register, and the line, counted from 1.
type Fault struct {
	Line int
	What string
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.What) }

func fault(line int, format string, args ...any) error {
	return &Fault{line + 1, fmt.Sprintf(format, args...)}
}

// Check gives the first way in which the register does not fit its form.
func (r *Register) Check() error {
	for i, line := range r.lines {
		if strings.HasPrefix(line, "<<<<<<< ") {
			return fault(i, "a merge conflict has not been resolved")
		}
	}
	err := r.checkFields()
	for _, form := range r.form.Tables {
		if err == nil {
			err = r.checkShape(form)
		}
		if err == nil {
			err = r.checkRows(form)
		}
	}
	return cmp.Or(err, r.checkLists())
}

func (r *Register) checkFields() error {
	seen := map[string]int{}
	for _, f := range r.fields {
		form, known := r.form.Fields[f.key]
		if first, again := seen[f.key]; known && again {
			return fault(f.line, "%s is given on line %d already", f.key, first+1)
		}
		if seen[f.key] = f.line; !form.Match.Fits(f.value) {
			return fault(f.line, "%s must be %s, not %q", f.key, form.Want, f.value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.form.Fields)) {
		if _, given := seen[key]; !given && r.form.Fields[key].Required {
			return fault(0, "a line `%s: …` is missing ahead of the sections; it must be %s", key, r.form.Fields[key].Want)
		}
	}
	return nil
}

func (r *Register) checkShape(form Table) error {
	s, own := r.sections[markdown.Name(form.Section)], r.tables(form)
	switch {
	case s == nil && form.Required:
		return fault(len(r.lines)-1, "the heading `## %s` is missing", form.Section)
	case s != nil && own == nil && (len(s.tables) > 0 || len(s.items) > 0):
		return fault(s.line, "%s must hold a table with the columns %s", form.Section, strings.Join(form.Columns, ", "))
	}
	for _, t := range own {
		if t.columns == nil {
			return fault(t.line, "a table must start with its header and a line of dashes")
		}
		if !slices.Equal(t.columns, form.Columns) {
			return fault(t.line, "the columns must be %s", strings.Join(form.Columns, ", "))
		}
		for _, row := range t.rows {
			if len(row.typed) != len(t.columns) {
				return fault(row.line, "the row has %d cells, and the table %d columns", len(row.typed), len(t.columns))
			}
		}
	}
	return nil
}

func (r *Register) checkRows(form Table) error {
	rows, byKey := r.rows(form), map[string]row{}
	for _, row := range rows {
		key := form.key(row.cells)
		if first, again := byKey[key]; again && form.Key != "" {
			return fault(row.line, "%s has a row on line %d already", key, first.line+1)
		}
		byKey[key] = row
	}
	for _, row := range rows {
		var wrong string
		for _, rule := range form.Rules {
			if rule.Where.Fits(row.cells) {
				if miss := miss(rule.Need, row.cells); miss != "" {
					wrong = cmp.Or(wrong, rule.Where.said(row.cells)+miss)
				}
			}
		}
		for _, limit := range form.Limits {
			wrong = cmp.Or(wrong, limit.check(row.cells))
		}
		for _, link := range form.Links {
			wrong = cmp.Or(wrong, link.check(form.key(row.cells), row.cells, byKey))
		}
		if wrong != "" {
			return fault(row.line, "%s: %s", row.cells[form.Columns[0]], wrong)
		}
	}
	return nil
}

func miss(need map[string]Kind, cells Row) string {
	for _, column := range slices.Sorted(maps.Keys(need)) {
		if kind := need[column]; !kind.Match.Fits(cells[column]) {
			return fmt.Sprintf("%s must be %s, not %q", column, kind.Want, cells[column])
		}
	}
	return ""
}

func (l Limit) check(cells Row) string {
	found := l.Number.part.FindStringSubmatch(cells[l.By])
	if found == nil {
		return ""
	}
	// Whether they are numbers is for a rule to say.
	most, _ := strconv.Atoi(found[len(found)-1])
	if n, _ := strconv.Atoi(cells[l.Column]); n > most {
		return fmt.Sprintf("%s is %d, which is more than the %s of %s", l.Column, n, found[0], l.By)
	}
	return ""
}

func (l Link) check(own string, cells Row, byKey map[string]row) string {
	if !l.Where.Fits(cells) {
		return ""
	}
	for _, key := range l.keys(cells) {
		names := l.Column + " names " + key
		other, found := byKey[key]
		switch {
		case !found:
			return names + ", which has no row"
		case key == own:
			return names + " itself"
		case l.Later && cmp.Or(cmp.Compare(len(key), len(own)), cmp.Compare(key, own)) < 0:
			return names + ", which is not a later one"
		}
		if miss := miss(l.Need, other.cells); miss != "" {
			return names + ", whose " + miss
		}
		for _, column := range l.Same {
			if !strings.EqualFold(cells[column], other.cells[column]) {
				return names + ", which has another " + column
			}
		}
	}
	return ""
}

func (r *Register) checkLists() error {
	for _, form := range r.form.Lists {
		if s := r.sections[markdown.Name(form.Section)]; s != nil {
			for _, it := range s.items {
				if form.Where.Fits(it.text) && !form.Match.Fits(it.text) {
					return fault(it.line, "the entry must be %s", form.Want)
				}
			}
		}
	}
	return nil
}
