package record

import (
	"slices"
	"strings"
	"unicode"
)

// Set gives new values to fields under the first heading whose first word is name,
// and adds those that are not there. Every other line stays as it was typed.
func Set(text, name string, fields Object) (changed string, found bool) {
	typed := split(text, 1)
	entries := scan(typed)
	start := slices.IndexFunc(entries, func(e entry) bool {
		word, _, _ := strings.Cut(e.text, " ")
		return e.heading && strings.EqualFold(strings.Trim(word, "*_:"), name)
	})
	if start < 0 {
		return text, false
	}
	lines := slices.Collect(strings.Lines(text))
	last := entries[start].line - 1
	var seen Object
	model := "" // a field must be indented like its neighbours, or it would swallow them
	if next := skipIdle(typed[last+1:]); len(next) > 0 {
		model = next[0].raw
	}
	for _, e := range entries[start+1:] {
		if e.heading {
			break
		}
		if e.Key == "" {
			continue
		}
		last, model = e.line+e.span-2, lines[e.line-1]
		if i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == e.Key }); i >= 0 {
			clear(lines[e.line : last+1])
			lines[e.line-1] = formatLike(model, fields[i:i+1])
			seen = append(seen, fields[i])
		} else if next := skipIdle(typed[last+1:]); e.torn || len(next) > 0 && next[0].indent > typed[e.line-1].indent {
			// After its fence, a new field would be swallowed, or swallow what is indented.
			last = e.line - 2
		}
	}
	added := formatLike(model, slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return seen.Has(f.Key) }))
	if added != "" && lines[last] != "" && !strings.HasSuffix(lines[last], "\n") {
		added = "\n" + added
	}
	lines[last] += added
	return strings.Join(lines, ""), true
}

// formatLike is Format, with the indentation of the line model.
func formatLike(model string, obj Object) string {
	var b strings.Builder
	indent := strings.TrimSuffix(model, strings.TrimLeftFunc(model, unicode.IsSpace))
	writeObject(&b, obj, indent, indent)
	return b.String()
}
