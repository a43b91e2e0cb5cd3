package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/machine/machine/spec/data"
)

const (
	maxPayloadSize  = 4 << 20
	maxPayloadDepth = 32
	maxMisfits      = 20 // reported at once
)

// A fitter checks JSON against a shape.
type fitter struct {
	typed bool // the value came from CUE: convert nothing
	errs  Errors
}

// fit refuses unknown and missing keys, and converts text as a shell or a
// record gives it to the kinds that s asks for.
func (s shape) fit(raw json.RawMessage) (json.RawMessage, error) {
	if len(raw) > maxPayloadSize {
		return nil, fault("", "", "the data is larger than the limit of %d MiB", maxPayloadSize>>20)
	}
	if raw = bytes.TrimSpace(raw); len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	if raw[0] != '{' || !json.Valid(raw) {
		return nil, fault("", "", "the data is not a set of named values")
	}
	var f fitter
	raw = f.value(s, raw, "", 0)
	return raw, f.errs.orNil()
}

func (f *fitter) value(s shape, raw json.RawMessage, at string, depth int) json.RawMessage {
	if depth > maxPayloadDepth {
		f.errs.add("", "", "the data is nested deeper than the limit of %d", maxPayloadDepth)
		return raw
	}
	if len(f.errs) >= maxMisfits || f.typed && raw[0] != '{' && raw[0] != '[' {
		return raw
	}
	kind := s.kind()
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
			f.errs.add("", "", "%s takes one value, not several", at)
			return raw
		}
		var items []json.RawMessage
		json.Unmarshal(raw, &items) // known to be a valid array
		elem := s.elem()
		for i := range items {
			items[i] = f.value(elem, items[i], fmt.Sprintf("%s[%d]", at, i), depth+1)
		}
		return data.List(items)
	}
	if given := jsonKind(raw); kind&given == 0 && !f.typed {
		f.errs.add("", "", "%s takes %s, not %.60s", at, describe(kind), raw)
	}
	return raw
}

func (f *fitter) object(s shape, raw json.RawMessage, at string, depth int) json.RawMessage {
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
			f.errs.add("", "", "%s is given twice", at+m.Key)
		}
		seen[m.Key] = true
		if field, ok := s.field(m.Key); ok {
			o[i].Value = f.value(field, m.Value, at+m.Key, depth+1)
		} else {
			f.errs.add("", choices(m.Key, s.names()), "unknown key %q", at+m.Key)
		}
	}
	if !f.typed {
		for _, m := range s.members() {
			if m.required && !seen[m.name] {
				f.errs.add("", "", "%s is missing", at+m.name)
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
		if json.Valid(text) && text[0] != '"' && want&jsonKind(text) != 0 {
			return text
		}
	}
	if want&jsonKind(raw) != 0 || want&cue.ListKind == 0 {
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

func jsonKind(raw json.RawMessage) cue.Kind {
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

func describe(k cue.Kind) string {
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
	case cue.StructKind:
		return "named values"
	}
	return k.String()
}

// complete encodes v, a schema unified with given data, or says which of the
// data does not fit it.
func complete(v cue.Value, at string) (json.RawMessage, error) {
	if v.Validate(cue.Concrete(true), cue.Final()) == nil {
		if raw, err := v.MarshalJSON(); err == nil {
			return raw, nil
		}
	}
	var errs Errors
	misfits(v, at, &errs)
	if errs == nil {
		_, err := v.MarshalJSON()
		errs.add("", "", "%s cannot be used: %v", at, err)
	}
	return nil, errs
}

// misfits reports the innermost values of v that are in error.
func misfits(v cue.Value, at string, errs *Errors) {
	err := v.Validate(cue.Concrete(true), cue.Final())
	if err == nil || len(*errs) >= maxMisfits {
		return
	}
	before := len(*errs)
	for i, e := range elements(v) {
		misfits(e, fmt.Sprintf("%s[%d]", at, i), errs)
	}
	for it, err := v.Fields(); err == nil && it.Next(); {
		if it.Selector().LabelType() == cue.StringLabel {
			misfits(it.Value(), strings.TrimPrefix(at+"."+it.Selector().Unquoted(), "."), errs)
		}
	}
	if len(*errs) > before {
		return
	}
	var reasons []string
	for _, e := range cueerrors.Errors(err) {
		if msg := cueMessage(e); !strings.Contains(msg, "errors in empty disjunction") && !slices.Contains(reasons, msg) {
			reasons = append(reasons, msg)
		}
	}
	reason := strings.Join(reasons, "; ")
	switch given, allowed := alternatives(reasons); {
	case strings.HasPrefix(reason, "incomplete value"), strings.HasPrefix(reason, "field is required"):
		errs.add("", "", "%s is missing", at)
	case strings.HasSuffix(reason, `(out of bound =~"\\S")`):
		errs.add("", "", "%s cannot be blank", at)
	case allowed != nil:
		errs.add("", Suggest(given, allowed), "%s cannot be %q: it is one of %s", at, given, strings.Join(allowed, ", "))
	default:
		errs.add("", "", "%s: %.400s", at, reason)
	}
}

// alternatives reads CUE's one conflict per word of an enumeration, in which
// the word that was given is the one that stands in all of them.
func alternatives(reasons []string) (given string, allowed []string) {
	count := map[string]int{}
	var words []string
	for _, r := range reasons {
		var a, b string
		if _, err := fmt.Sscanf(r, "conflicting values %q and %q", &a, &b); err != nil {
			return "", nil
		}
		count[a]++
		count[b]++
		words = append(words, a, b)
	}
	if len(reasons) < 2 {
		return "", nil
	}
	for _, w := range words {
		if count[w] == len(reasons) {
			given = w
		} else {
			allowed = append(allowed, w)
		}
	}
	return given, allowed
}
