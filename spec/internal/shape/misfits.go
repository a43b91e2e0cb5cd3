package shape

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
)

// Complete encodes v, a schema unified with given data, or says which of the
// data does not fit it.
func Complete(v cue.Value, at string) (json.RawMessage, error) {
	if v.Validate(cue.Concrete(true), cue.Final()) == nil {
		if raw, err := v.MarshalJSON(); err == nil {
			return raw, nil
		}
	}
	var errs fault.List
	Misfits(v, at, &errs)
	if errs == nil {
		_, err := v.MarshalJSON()
		errs.Add("", "", "%s cannot be used: %v", at, err)
	}
	return nil, errs.Err()
}

// Misfits reports the innermost values of v that are in error.
func Misfits(v cue.Value, at string, errs *fault.List) {
	err := v.Validate(cue.Concrete(true), cue.Final())
	if err == nil || len(*errs) >= maxMisfits {
		return
	}
	before := len(*errs)
	for i, e := range cuex.Elements(v) {
		Misfits(e, fmt.Sprintf("%s[%d]", at, i), errs)
	}
	lacking := false
	for it, err := v.Fields(cue.Optional(true)); err == nil && it.Next(); {
		if it.Selector().LabelType() != cue.StringLabel {
			continue
		}
		switch field := strings.TrimPrefix(at+"."+it.Selector().Unquoted(), "."); it.Selector().ConstraintType() {
		case cue.RequiredConstraint:
			errs.Add("", "", "%s is missing", field)
			lacking = true
		case 0:
			Misfits(it.Value(), field, errs)
			lacking = lacking || it.Value().Validate(cue.Concrete(true), cue.Final()) != nil // it may have been reported before
		}
	}
	if len(*errs) > before || lacking {
		return
	}
	var reasons []string
	for _, e := range cueerrors.Errors(err) {
		if msg := cuex.Message(e); !cuex.IsHeading(msg) && !slices.Contains(reasons, msg) {
			reasons = append(reasons, msg)
		}
	}
	if slices.ContainsFunc(reasons, func(r string) bool { return strings.HasPrefix(r, "invalid value") }) {
		// That a value is not also the default says nothing.
		reasons = slices.DeleteFunc(reasons, func(r string) bool { return strings.HasPrefix(r, "conflicting values") })
	}
	reason := strings.Join(reasons, "; ")
	switch given, allowed := alternatives(reasons); {
	case strings.HasPrefix(reason, "incomplete value"), strings.HasPrefix(reason, "field is required"):
		errs.Add("", "", "%s is missing", at)
	case strings.HasSuffix(reason, `(out of bound =~"\\S")`):
		errs.Add("", "", "%s cannot be blank", at)
	case allowed != nil:
		allowed = allWords(v, allowed)
		errs.Add("", fault.Suggest(given, allowed), "%s cannot be %q: it is one of %s", at, given, strings.Join(allowed, ", "))
	default:
		errs.Add("", "", "%s: %.400s", at, reason)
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

// allWords completes the words of an enumeration from v's schema, since CUE's errors leave some of a long one out.
func allWords(v cue.Value, some []string) (all []string) {
	_, parts := v.Expr()
	for _, part := range parts {
		if words := Choices(part); all == nil {
			all = words
		} else if words != nil {
			all = slices.DeleteFunc(all, func(word string) bool { return !slices.Contains(words, word) })
		}
	}
	if len(all) <= len(some) {
		return some
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// Choices gives the strings of which v is one, or nil.
func Choices(v cue.Value) (texts []string) {
	op, choices := v.Eval().Expr()
	for _, choice := range choices {
		text, err := choice.String()
		if op != cue.OrOp || err != nil {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}
