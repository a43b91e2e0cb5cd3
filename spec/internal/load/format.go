package load

import (
	"slices"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

func (l *loader) format(v cue.Value) *graph.Format {
	o := l.object(v, "#Format", "format")
	f := &graph.Format{Fence: l.text(o, "fence"), Shorten: l.text(o, "shorten"), Key: l.text(o, "key"), Order: l.texts(o, "order")}
	if limit := o.get("max_tokens"); o.has("max_tokens") && l.fixed(limit, "max_tokens") {
		n, _ := limit.Int64()
		f.MaxTokens = int(n)
	}
	if f.Fence != "" {
		l.checkName(f.Fence, "fence", l.ValuePos(o.get("fence")))
	}
	known := append([]string{f.Key}, shape.Of(o.get("common")).Names()...)
	for _, e := range fieldsOf(o.get("outcomes")) {
		f.Outcomes = append(f.Outcomes, e.name)
		known = append(known, shape.Of(e.value).Names()...)
	}
	for _, name := range append(slices.Clone(f.Order), f.Shorten) {
		if name != "" && !slices.Contains(known, name) {
			l.errs.Add(l.LabelPos(v), fault.Suggest(name, known), "the format has no field %q", name)
		}
	}
	return f
}
