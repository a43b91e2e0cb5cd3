package eval

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

// CheckReturn names each field of a return that is missing, forbidden or
// wrong for its outcome. Text is converted as in a payload.
func (s *Spec) CheckReturn(raw json.RawMessage) error {
	_, err := checkReturn(s, raw)
	return err
}

var checkReturn = define("return", func(s *Spec, raw []byte) (struct{}, error) { return struct{}{}, s.checkReturn(raw) })

func (s *Spec) checkReturn(raw json.RawMessage) error {
	if s.Format == nil {
		return fault.New("", "", "lifecycle %q declares no return format", s.Name)
	}
	fields, err := data.Parse(raw)
	if err != nil {
		return fault.New("", "", "the return is %v", err)
	}
	key, outcomes := s.Format.Key, strings.Join(s.Format.Outcomes, ", ")
	outcome := data.Text(fields.Get(key))
	if fields.Get(key) == nil {
		return fault.New("", "it is one of "+outcomes, "%s is missing", key)
	} else if !slices.Contains(s.Format.Outcomes, outcome) {
		return fault.New("", fault.Suggest(outcome, s.Format.Outcomes), "%s cannot be %q: it is one of %s", key, outcome, outcomes)
	}
	values, err := s.pickWith(s.facts(Facts{}), []string{"format"})
	if err != nil {
		return err
	}
	schema := cuex.Child(cuex.Child(values[0], "outcomes"), outcome).Unify(s.session.Context.Encode(map[string]string{key: outcome}))
	if common := cuex.Child(values[0], "common"); common.Exists() {
		schema = schema.Unify(common)
	}

	var errs fault.List
	allowed := shape.Of(schema)
	fields = slices.DeleteFunc(fields, func(m data.Member) bool {
		_, ok := allowed.Field(m.Key)
		if !ok {
			errs.Add("", fault.Suggest(m.Key, allowed.Names()), "%s is forbidden with %s: %s", m.Key, key, outcome)
		}
		return !ok
	})
	converted, misfits := allowed.Convert(fields.JSON(), "")
	expr, err := cuex.JSONExpr(converted)
	if err != nil {
		return err
	}
	if errs = append(errs, misfits...); !slices.ContainsFunc(misfits, func(e fault.Error) bool { return !strings.HasSuffix(e.Message, "is missing") }) {
		shape.Misfits(schema.Unify(s.session.Context.BuildExpr(expr)), "", &errs)
	}
	return errs.Err()
}
