package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/spec/data"
)

// A Shape is what an event or a decision takes.
type Shape struct {
	Run    string          `json:"run"`
	Event  string          `json:"event"`
	Doc    string          `json:"doc,omitempty"`
	Schema json.RawMessage `json:"schema"` // JSON Schema
}

// A schema is the part of JSON Schema that specs give.
type schema struct {
	Type       json.RawMessage `json:"type"`
	Enum       []string        `json:"enum"`
	Items      *schema         `json:"items"`
	Properties json.RawMessage `json:"properties"`
	Required   []string        `json:"required"`
	Others     json.RawMessage `json:"additionalProperties"`
}

func decodeSchema(raw json.RawMessage) (s schema) {
	json.Unmarshal(raw, &s) // what is no schema, such as false, says nothing
	return s
}

// Text is YAML with a placeholder for each value.
func (s Shape) Text() string {
	fields := decodeSchema(s.Schema).fields()
	if len(fields) == 0 {
		return s.Event + " takes no data"
	}
	head := strings.TrimSuffix("# "+s.Event+": "+OneLine(s.Doc), ": ")
	return strings.Join(append([]string{head}, fields...), "\n")
}

// Nested reports whether the data has a struct within it, of which a list of keys says too little.
func (s Shape) Nested() bool {
	return slices.ContainsFunc(decodeSchema(s.Schema).fields(), func(line string) bool { return line[0] == ' ' })
}

// fields gives a struct's lines, those that are required first.
func (s schema) fields() []string {
	members, _ := data.Parse(s.Properties)
	if len(s.Others) > 0 && s.Others[0] == '{' {
		members = members.With("KEY", s.Others)
	}
	var required, optional []string
	for _, m := range members {
		list, note := &required, ""
		if !slices.Contains(s.Required, m.Key) {
			list, note = &optional, "  # optional"
		}
		value, below := decodeSchema(m.Value).placeholder()
		*list = append(*list, strings.TrimSpace(m.Key+": "+value)+note)
		for _, line := range below {
			*list = append(*list, "  "+line)
		}
	}
	return append(required, optional...)
}

// placeholder gives what stands for a value on its key's line, or else the lines below that.
func (s schema) placeholder() (value string, below []string) {
	if s.Items != nil {
		if value, below = s.Items.placeholder(); below == nil {
			return fmt.Sprintf("[%s]", value), nil
		}
		lead := "- "
		for i := range below {
			below[i], lead = lead+below[i], "  "
		}
		return "", below
	} else if below = s.fields(); below != nil {
		return "", below
	}
	types := strings.NewReplacer(`"`, "", "[", "", "]", "", ",", "|").Replace(string(s.Type))
	return cmp.Or(strings.Join(s.Enum, "|"), strings.ToUpper(types), "ANY"), nil
}
