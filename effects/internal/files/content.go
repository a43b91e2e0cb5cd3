package files

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/effects/internal/record"
)

// content is what every writer takes.
type content struct {
	Path     string          `json:"path"`
	Front    json.RawMessage `json:"front"`
	Heading  string          `json:"heading"`
	Fields   json.RawMessage `json:"fields"`
	Text     string          `json:"text"`
	Sections []section       `json:"sections"`
}

type section struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

func (c content) render() ([]byte, error) {
	var out []byte
	heading := func(s string) { out = append(endLine(out), strings.Join(strings.Fields(s), " ")+"\n"...) }
	if c.Front != nil {
		front, err := record.Merged(c.Front)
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
		fields, err := record.Merged(c.Fields)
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

func endLine(text []byte) []byte {
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return append(text, '\n')
	}
	return text
}
