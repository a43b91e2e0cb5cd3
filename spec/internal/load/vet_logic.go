package load

import (
	"slices"

	"cuelang.org/go/cue/token"
)

// A condition gives its truth under the values that its subjects have been given so far.
type condition func() truth

// A truth is yes, no, or a subject that needs a value first.
type truth struct {
	holds bool
	needs *subject
}

var yes, no = truth{holds: true}, truth{}

func truthOf(holds bool) truth { return truth{holds: holds} }

// A subject is an expression whose value is unknown.
type subject struct {
	cases []sample // one value from each range that the conditions tell apart
	value *sample
}

// A sample is a literal's text, or else a number. Numbers are doubled, so that odd ones stand for fractions.
type sample struct {
	text   string
	number int64
}

func (s *subject) test(holds func(sample) bool, cases ...sample) condition {
	for _, c := range cases {
		if !slices.Contains(s.cases, c) {
			s.cases = append(s.cases, c)
		}
	}
	return func() truth {
		if s.value == nil {
			return truth{needs: s}
		}
		return truthOf(holds(*s.value))
	}
}

func (s *subject) is(text string) condition {
	cases := []sample{{text: text}, {text: "any other"}}
	if text == "true" || text == "false" {
		cases = []sample{{text: "true"}, {text: "false"}}
	}
	return s.test(func(v sample) bool { return v.text == text }, cases...)
}

func (s *subject) compare(op token.Token, n int64) condition {
	n *= 2
	return s.test(func(v sample) bool {
		return v.text == "" && (op == token.EQL && v.number == n || op == token.LSS && v.number < n || op == token.GTR && v.number > n)
	}, sample{number: n - 1}, sample{number: n}, sample{number: n + 1})
}

func not(c condition) condition {
	return func() truth {
		t := c()
		t.holds = t.needs == nil && !t.holds
		return t
	}
}

func and(all ...condition) condition {
	return func() truth {
		result := yes
		for _, c := range all {
			if t := c(); t == no {
				return no
			} else if result == yes {
				result = t
			}
		}
		return result
	}
}

// satisfiable reports whether some values make all hold. A search that grows too long says that they may.
func satisfiable(all []condition) bool {
	whole, budget := and(all...), 10_000
	var search func() bool
	search = func() bool {
		t := whole()
		if budget--; t.needs == nil || budget < 0 {
			return t != no || budget < 0
		}
		defer func() { t.needs.value = nil }()
		return slices.ContainsFunc(t.needs.cases, func(c sample) bool {
			t.needs.value = &c
			return search()
		})
	}
	return search()
}
