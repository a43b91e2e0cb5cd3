package effects

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/effects/internal/record"
)

// fileContent is what every writer takes.
type fileContent struct {
	Path     string          `json:"path"`
	Front    json.RawMessage `json:"front"`
	Heading  string          `json:"heading"`
	Fields   json.RawMessage `json:"fields"`
	Text     string          `json:"text"`
	Sections []fileSection   `json:"sections"`
}

type fileSection struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

func (c fileContent) render() ([]byte, error) {
	var out []byte
	heading := func(s string) { out = append(endLine(out), strings.Join(strings.Fields(s), " ")+"\n"...) }
	if c.Front != nil {
		front, err := orderedFields(c.Front)
		if err != nil {
			return nil, fmt.Errorf("front: %w", err)
		}
		text, err := record.YAML(front)
		if err != nil {
			return nil, fmt.Errorf("front: %w", err)
		}
		out = append(out, "---\n"+text+"---\n"...)
	}
	if c.Heading != "" {
		heading(c.Heading)
	}
	if c.Fields != nil {
		fields, err := orderedFields(c.Fields)
		if err != nil {
			return nil, fmt.Errorf("fields: %w", err)
		}
		out = append(out, record.Format(fields)...)
	}
	out = append(out, c.Text...)
	for _, s := range c.Sections {
		heading(s.Heading)
		out = endLine(append(out, markdown.Escape(s.Text)...))
	}
	return out, nil
}

// orderedFields reads a struct, or a list of structs as one.
func orderedFields(data json.RawMessage) (record.Object, error) {
	v, err := record.FromJSON(data)
	if err != nil {
		return nil, err
	}
	parts, ok := v.(record.List)
	if !ok {
		parts = record.List{v}
	}
	var all record.Object
	for _, part := range parts {
		fields, ok := part.(record.Object)
		if !ok {
			return nil, errors.New("want a struct or a list of structs")
		}
		all = append(all, fields...)
	}
	return all, nil
}

func endLine(text []byte) []byte {
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return append(text, '\n')
	}
	return text
}
