package document

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/fence"
	"github.com/machine/machine/effects/internal/record"
)

// Unfence returns the content and label of the fenced block in text, or text itself if it has none.
// Of several blocks it takes the first that holds a record or JSON.
func Unfence(text string) (body, info string) {
	all := fences(text)
	if len(all) == 0 {
		return text, ""
	}
	if data := records(all); len(data) > 0 {
		all = data
	}
	return all[0].body, all[0].info
}

type block struct{ body, info string }

// fences finds the fenced blocks of text that are indented no further than its first line.
func fences(text string) (found []block) {
	lines := slices.Collect(strings.Lines(text))
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first < 0 {
		return nil
	}
	for level := fence.LevelWith(lines[first]); len(lines) > 0; {
		b, ok := fence.Read(lines, level)
		if ok {
			found = append(found, block{strings.Join(b.Body, ""), b.Label})
		}
		lines = lines[max(1, b.Span):]
	}
	return found
}

// records keeps the blocks that hold data.
func records(all []block) []block {
	var data []block
	for _, f := range all {
		if _, err := record.Parse(f.body); err == nil || json.Valid([]byte(f.body)) {
			data = append(data, f)
		}
	}
	return data
}
