package shape

import (
	"encoding/json"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/data"
)

// maxDepth ends the schema of a recursive shape.
const maxDepth = 7

type schema struct {
	Type        json.RawMessage `json:"type,omitempty"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Items       json.RawMessage `json:"items,omitempty"`
	Properties  json.RawMessage `json:"properties,omitempty"`
	Required    []string        `json:"required,omitempty"`
	Others      json.RawMessage `json:"additionalProperties,omitempty"`
}

// Schema gives the kinds, names and choices of s as JSON Schema. Fit may refuse more than that does.
func (s Shape) Schema() json.RawMessage { return s.schema(maxDepth) }

func (s Shape) schema(depth int) json.RawMessage {
	var out schema
	kind := s.Kind()
	if kind != cue.TopKind {
		out.Type = typeNames(kind)
	}
	if len(s.Alts) == 1 {
		out.Enum = slices.Compact(Choices(s.Alts[0]))
		if chosen, has := s.Alts[0].Default(); has && kind&(cue.ListKind|cue.StructKind) == 0 {
			out.Default, _ = chosen.MarshalJSON() // one that cannot be worked out is left unsaid
		}
		for _, group := range s.Alts[0].Doc() {
			out.Description = strings.Join(strings.Fields(out.Description+" "+group.Text()), " ")
		}
	}
	if kind != cue.TopKind && depth > 0 {
		if kind&cue.ListKind != 0 {
			out.Items = s.Elem().schema(depth - 1)
		}
		if kind&cue.StructKind != 0 {
			s.describeFields(&out, depth-1)
		}
	}
	text, _ := json.Marshal(out) // strings and encoded schemas always encode
	return text
}

func (s Shape) describeFields(out *schema, depth int) {
	var properties data.Object
	for _, m := range s.Members() {
		if properties = properties.With(m.Name, m.Shape.schema(depth)); m.Required {
			out.Required = append(out.Required, m.Name)
		}
	}
	if properties != nil {
		out.Properties = properties.JSON()
	}
	if out.Others = json.RawMessage("false"); s.open() {
		out.Others = s.Elem().schema(depth)
	}
}

func typeNames(kind cue.Kind) json.RawMessage {
	var names []json.RawMessage
	for _, t := range []struct {
		kinds cue.Kind
		name  string
	}{
		{cue.StringKind | cue.BytesKind, "string"}, {cue.FloatKind, "number"}, {cue.IntKind, "integer"},
		{cue.BoolKind, "boolean"}, {cue.ListKind, "array"}, {cue.StructKind, "object"}, {cue.NullKind, "null"},
	} {
		if kind&t.kinds != 0 && (t.kinds != cue.IntKind || kind&cue.FloatKind == 0) {
			names = append(names, data.String(t.name))
		}
	}
	if len(names) == 1 {
		return names[0]
	}
	return data.List(names)
}
