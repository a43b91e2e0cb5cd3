package document

import (
	"encoding/json"
	"strings"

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

type fence struct{ body, info string }

// fences finds the fenced blocks of text. One indented more than the first line
// is passed over, since it is part of a value such as a YAML `|` block.
func fences(text string) []fence {
	var (
		found  []fence
		body   strings.Builder
		open   string // the marks that opened the current block
		margin = -1
	)
	closeBlock := func() {
		found[len(found)-1].body = body.String()
		body.Reset()
		open = ""
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if margin < 0 && trimmed != "" {
			margin = indent
		}
		marks, info := "", ""
		if indent <= margin {
			marks, info = record.Fence(trimmed)
		}
		switch {
		case open == "" && marks != "":
			open = marks
			found = append(found, fence{info: info})
		case open != "" && info == "" && strings.HasPrefix(marks, open):
			closeBlock()
		case open != "":
			body.WriteString(line)
		}
	}
	if open != "" {
		closeBlock()
	}
	return found
}

// records keeps the blocks that hold data.
func records(all []fence) []fence {
	var data []fence
	for _, f := range all {
		if _, err := record.Parse(f.body); err == nil || json.Valid([]byte(f.body)) {
			data = append(data, f)
		}
	}
	return data
}
