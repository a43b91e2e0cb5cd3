// Package plans finds the steps and checks in a plan or design document.
package plans

import (
	"encoding/json"
	"regexp"
	"slices"
)

// Words are the caller's vocabulary. The schema of doc.plan says what each is for.
type Words struct {
	Steps      []Pattern          `json:"steps"`
	MaybeSteps []Pattern          `json:"maybe_steps"`
	Marker     Pattern            `json:"marker"`
	Checks     Pattern            `json:"checks"`
	OnlyChecks Pattern            `json:"only_checks"`
	Aside      Pattern            `json:"aside"`
	Lists      map[string]Pattern `json:"lists"`
	Program    Pattern            `json:"program"`
	Prose      Pattern            `json:"prose"`
	Test       Pattern            `json:"test"`
	NoCheck    Pattern            `json:"no_check"`
	Limit      int                `json:"limit"`
	Front      []string           `json:"front"`
}

// A Pattern is a regular expression that ignores case. An empty one matches nothing.
type Pattern struct{ re *regexp.Regexp }

// UnmarshalJSON compiles a string.
func (p *Pattern) UnmarshalJSON(raw []byte) error {
	var expr string
	err := json.Unmarshal(raw, &expr)
	if err == nil && expr != "" {
		if p.re, err = regexp.Compile("(?i)" + expr); err == nil {
			p.re.Longest()
		}
	}
	return err
}

func (p Pattern) in(text string) bool { return p.re != nil && p.re.MatchString(text) }

func (p Pattern) is(text string) bool {
	return p.re != nil && text != "" && p.re.FindString(text) == text
}

// A role is what a section is for.
type role int

const (
	unknown role = iota
	forSteps
	forChecks
	aside
)

// role gives that of a name which matches as match says: [Pattern.in] or [Pattern.is].
func (w *Words) role(name string, match func(Pattern, string) bool) role {
	matches := func(p Pattern) bool { return match(p, name) }
	for _, p := range w.Lists {
		if matches(p) {
			return aside
		}
	}
	switch {
	case matches(w.Checks):
		return forChecks
	case matches(w.Aside):
		return aside
	case slices.ContainsFunc(w.Steps, matches), slices.ContainsFunc(w.MaybeSteps, matches):
		return forSteps
	}
	return unknown
}
