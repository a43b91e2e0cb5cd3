package register

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/markdown"
)

// An Edit changes a field, a row or a list item. Made twice, it changes no more than made once.
// Its schema is #Edit in spec/effects.
type Edit struct {
	Field string  `json:"field"`
	List  string  `json:"list"`
	Item  Pattern `json:"item"`
	Text  string  `json:"text"`

	Table  string          `json:"table"`
	Where  Where           `json:"where"`
	Expect map[string]Kind `json:"expect"`
	Set    Row             `json:"set"`
	Add    Row             `json:"add"`
}

// Apply makes an edit. It gives a Fault if the row is not as expected.
func (r *Register) Apply(e Edit) error {
	defer r.index()
	switch {
	case e.Field != "":
		r.setField(e.Field, oneLine(e.Text))
	case e.List != "":
		r.setItem(e.List, e.Item, oneLine(e.Text))
	case r.form.table(e.Table).Section != "":
		return r.setRow(r.form.table(e.Table), e)
	default:
		return fmt.Errorf("the form has no table %q", e.Table)
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// setField keeps what stands round the value, such as a comment.
func (r *Register) setField(key, value string) {
	for _, f := range r.fields {
		if f.key != key {
			continue
		}
		name, rest, _ := strings.Cut(r.lines[f.line], ":")
		if f.value == "" || !strings.Contains(rest, f.value) {
			r.lines[f.line] = key + ": " + value
		} else if !strings.EqualFold(f.value, value) {
			r.lines[f.line] = name + ":" + strings.Replace(rest, f.value, value, 1)
		}
		return
	}
	at := 0
	if len(r.fields) > 0 {
		at = r.fields[len(r.fields)-1].line + 1
	}
	r.lines = slices.Insert(r.lines, at, key+": "+value)
}

// section adds the heading if it is missing.
func (r *Register) section(heading string) *section {
	if r.sections[markdown.Name(heading)] == nil {
		r.lines = append(r.lines, "", "## "+heading)
		r.index()
	}
	if s := r.sections[markdown.Name(heading)]; s != nil {
		return s
	}
	return &section{end: len(r.lines)} // a fence that is never closed hides it
}

func (r *Register) setItem(heading string, which Pattern, text string) {
	s := r.section(heading)
	at := s.end
	for _, it := range s.items {
		if which.Fits(it.text) {
			if it.text != plain(text) {
				r.lines[it.line] = "- " + text
			}
			return
		}
		// An item's own further lines are indented.
		for at = it.line + 1; at < s.end && strings.HasPrefix(r.lines[at], " ") && trim(r.lines[at]) != ""; {
			at++
		}
	}
	r.lines = slices.Insert(r.lines, at, "- "+text)
}

func (r *Register) setRow(form Table, e Edit) error {
	for _, row := range r.rows(form) {
		if !e.Where.Fits(row.cells) {
			continue
		}
		if miss := miss(e.Expect, row.cells); miss != "" {
			return fault(row.line, "%s: %s", row.cells[form.Columns[0]], miss)
		}
		typed := slices.Clone(row.typed)
		for n, column := range form.Columns {
			if value, given := e.Set[column]; given && plain(r.cell(value)) != row.cells[column] {
				typed[n] = r.cell(value)
			}
		}
		if !slices.Equal(typed, row.typed) {
			r.lines[row.line] = join(typed)
		}
		return nil
	}
	if e.Add != nil {
		r.addRow(form, e)
	}
	return nil
}

func (r *Register) addRow(form Table, e Edit) {
	var header, cells []string
	for _, column := range form.Columns {
		header, cells = append(header, " "+column+" "), append(cells, r.cell(cmp.Or(e.Set[column], e.Add[column])))
	}
	at, added := r.section(form.Section).end, []string{join(cells)}
	if own := r.tables(form); own == nil {
		added = []string{"", join(header), strings.Repeat("|---", len(header)) + "|", join(cells)}
	} else if last := own[len(own)-1]; last.rows == nil {
		at = last.line + 2
	} else {
		at = last.rows[len(last.rows)-1].line + 1
	}
	r.lines = slices.Insert(r.lines, at, added...)
}

func (r *Register) cell(value string) string {
	return " " + cmp.Or(strings.ReplaceAll(oneLine(value), "|", `\|`), r.form.Empty) + " "
}

func join(cells []string) string { return "|" + strings.Join(cells, "|") + "|" }
