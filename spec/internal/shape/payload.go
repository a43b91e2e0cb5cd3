package shape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/internal/fault"
)

const (
	maxPayloadSize  = 4 << 20
	maxPayloadDepth = 32
	maxMisfits      = 20 // reported at once
)

// A fitter checks JSON against a shape.
type fitter struct {
	typed bool // the value came from CUE: convert nothing
	errs  fault.List
}

// Fit refuses unknown and missing keys, and converts text as a shell or a
// record gives it to the kinds that s asks for.
func (s Shape) Fit(raw json.RawMessage) (json.RawMessage, error) {
	if len(raw) > maxPayloadSize {
		return nil, fault.New("", "", "the data is larger than the limit of %d MiB", maxPayloadSize>>20)
	}
	if raw = bytes.TrimSpace(raw); len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	if raw[0] != '{' || !json.Valid(raw) {
		return nil, fault.New("", "", "the data is not a set of named values")
	}
	var f fitter
	raw = f.value(s, raw, "", 0)
	return raw, f.errs.Err()
}

// Convert is Fit for one value, called at, of any kind and size.
func (s Shape) Convert(raw json.RawMessage, at string) (json.RawMessage, fault.List) {
	var f fitter
	raw = f.value(s, raw, at, 0)
	return raw, f.errs
}

// CheckKeys reports the keys that s does not admit in a value that came from CUE.
func (s Shape) CheckKeys(raw json.RawMessage, at string) fault.List {
	f := fitter{typed: true}
	f.value(s, raw, at, 0)
	return f.errs
}

func (f *fitter) value(s Shape, raw json.RawMessage, at string, depth int) json.RawMessage {
	if depth > maxPayloadDepth {
		f.errs.Add("", "", "the data is nested deeper than the limit of %d", maxPayloadDepth)
		return raw
	}
	if len(f.errs) >= maxMisfits || f.typed && raw[0] != '{' && raw[0] != '[' {
		return raw
	}
	kind := s.Kind()
	if !f.typed && kind != cue.TopKind {
		raw = convert(raw, kind)
	}
	switch raw[0] {
	case '{':
		if kind&cue.StructKind != 0 {
			return f.object(s, raw, at, depth)
		}
	case '[':
		if kind&cue.ListKind == 0 {
			f.errs.Add("", "", "%s takes one value, not several", at)
			return raw
		}
		var items []json.RawMessage
		json.Unmarshal(raw, &items) // known to be a valid array
		elem := s.Elem()
		for i := range items {
			items[i] = f.value(elem, items[i], fmt.Sprintf("%s[%d]", at, i), depth+1)
		}
		return data.List(items)
	}
	if given := JSONKind(raw); kind&given == 0 && !f.typed {
		f.errs.Add("", "", "%s takes %s, not %.60s", at, Describe(kind), raw)
	}
	return raw
}

func (f *fitter) object(s Shape, raw json.RawMessage, at string, depth int) json.RawMessage {
	o, _ := data.Parse(raw) // known to be a valid object
	if at != "" {
		at += "."
	}
	seen := map[string]bool{}
	for i, m := range o {
		if len(f.errs) >= maxMisfits {
			return raw
		}
		if seen[m.Key] {
			f.errs.Add("", "", "%s is given twice", at+m.Key)
		}
		seen[m.Key] = true
		if field, ok := s.Field(m.Key); ok {
			o[i].Value = f.value(field, m.Value, at+m.Key, depth+1)
		} else {
			f.errs.Add("", fault.Choices(m.Key, s.Names()), "unknown key %q", at+m.Key)
		}
	}
	if !f.typed {
		for _, m := range s.Members() {
			if m.Required && !seen[m.Name] {
				f.errs.Add("", "", "%s is missing", at+m.Name)
			}
		}
	}
	return o.JSON()
}

// convert reads text as the kind that is wanted, and makes a list of a lone element.
func convert(raw json.RawMessage, want cue.Kind) json.RawMessage {
	if raw[0] == '"' {
		text := json.RawMessage(strings.TrimSpace(data.Text(raw)))
		if want&cue.BoolKind != 0 && slices.Contains([]string{"true", "false"}, strings.ToLower(string(text))) {
			return bytes.ToLower(text)
		}
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil && want&cue.IntKind != 0 {
			return strconv.AppendInt(nil, n, 10)
		}
		if json.Valid(text) && text[0] != '"' && want&JSONKind(text) != 0 {
			return text
		}
	}
	if want&JSONKind(raw) != 0 || want&cue.ListKind == 0 {
		return raw
	}
	// Keys 0, 1, 2 come from arguments such as plans.0.name=a.
	o, _ := data.Parse(raw)
	items := make([]json.RawMessage, len(o))
	for i := range o {
		items[i] = o.Get(strconv.Itoa(i))
	}
	if len(o) == 0 || slices.ContainsFunc(items, func(item json.RawMessage) bool { return item == nil }) {
		items = []json.RawMessage{raw}
	}
	return data.List(items)
}

// JSONKind is the kinds that raw can stand for.
func JSONKind(raw json.RawMessage) cue.Kind {
	switch raw[0] {
	case '{':
		return cue.StructKind
	case '[':
		return cue.ListKind
	case '"':
		return cue.StringKind
	case 't', 'f':
		return cue.BoolKind
	case 'n':
		return cue.NullKind
	}
	if bytes.ContainsAny(raw, ".eE") {
		return cue.FloatKind
	}
	return cue.NumberKind
}

// Describe names a kind in plain words.
func Describe(k cue.Kind) string {
	switch k {
	case cue.BoolKind:
		return "true or false"
	case cue.IntKind:
		return "a whole number"
	case cue.FloatKind, cue.NumberKind:
		return "a number"
	case cue.StringKind:
		return "text"
	case cue.ListKind:
		return "a list"
	case cue.StringKind | cue.ListKind:
		return "text or a list"
	case cue.StructKind:
		return "named values"
	}
	return k.String()
}
