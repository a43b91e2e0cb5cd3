package spec

import (
	"encoding/json"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/data"
)

// A Format is the layout of a lifecycle's return. [Spec.CheckReturn] applies its schema.
type Format struct {
	Fence     string   `json:"fence,omitempty"`
	MaxTokens int      `json:"max_tokens,omitempty"`
	Shorten   string   `json:"shorten,omitempty"`
	Key       string   `json:"key"`
	Order     []string `json:"order,omitempty"`
	Outcomes  []string `json:"outcomes"`
}

func (l *loader) format(v cue.Value) *Format {
	o := l.object(v, "#Format", "format")
	f := &Format{Fence: l.text(o, "fence"), Shorten: l.text(o, "shorten"), Key: l.text(o, "key"), Order: l.texts(o, "order")}
	if limit := o.get("max_tokens"); o.has("max_tokens") && l.fixed(limit, "max_tokens") {
		n, _ := limit.Int64()
		f.MaxTokens = int(n)
	}
	if f.Fence != "" {
		l.checkName(f.Fence, "fence", l.valuePos(o.get("fence")))
	}
	known := append([]string{f.Key}, shapeOf(o.get("common")).names()...)
	for _, e := range fieldsOf(o.get("outcomes")) {
		f.Outcomes = append(f.Outcomes, e.name)
		known = append(known, shapeOf(e.value).names()...)
	}
	for _, name := range append(slices.Clone(f.Order), f.Shorten) {
		if name != "" && !slices.Contains(known, name) {
			l.errs.add(l.labelPos(v), Suggest(name, known), "the format has no field %q", name)
		}
	}
	return f
}

// CheckReturn names each field of a return that is missing, forbidden or
// wrong for its outcome. Text is converted as in a payload.
func (s *Spec) CheckReturn(raw json.RawMessage) error {
	if s.Format == nil {
		return fault("", "", "lifecycle %q declares no return format", s.Name)
	}
	fields, err := data.Parse(raw)
	if err != nil {
		return fault("", "", "the return is %v", err)
	}
	key, outcomes := s.Format.Key, strings.Join(s.Format.Outcomes, ", ")
	outcome := data.Text(fields.Get(key))
	if fields.Get(key) == nil {
		return fault("", "it is one of "+outcomes, "%s is missing", key)
	} else if !slices.Contains(s.Format.Outcomes, outcome) {
		return fault("", Suggest(outcome, s.Format.Outcomes), "%s cannot be %q: it is one of %s", key, outcome, outcomes)
	}
	values, err := s.pick(Facts{}, []string{"format"})
	if err != nil {
		return err
	}
	schema := child(child(values[0], "outcomes"), outcome).Unify(s.ctx.Encode(map[string]string{key: outcome}))
	if common := child(values[0], "common"); common.Exists() {
		schema = schema.Unify(common)
	}

	var errs Errors
	allowed := shapeOf(schema)
	fields = slices.DeleteFunc(fields, func(m data.Member) bool {
		_, ok := allowed.field(m.Key)
		if !ok {
			errs.add("", Suggest(m.Key, allowed.names()), "%s is forbidden with %s: %s", m.Key, key, outcome)
		}
		return !ok
	})
	var f fitter
	expr, err := jsonExpr(f.value(allowed, fields.JSON(), "", 0))
	if err != nil {
		return err
	}
	if errs = append(errs, f.errs...); f.errs == nil || !slices.ContainsFunc(f.errs, func(e Error) bool { return !strings.HasSuffix(e.Message, "is missing") }) {
		misfits(schema.Unify(s.ctx.BuildExpr(expr)), "", &errs)
	}
	return errs.orNil()
}
