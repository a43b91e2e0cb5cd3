// Package fault words what is wrong with a spec, or with data given to one.
package fault

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// An Error is one fault in a spec, or in data given to one.
type Error struct {
	Pos     string `json:"pos,omitempty"` // file:line:col
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (e Error) String() string {
	if e.Pos == "" {
		return e.Message
	}
	return e.Pos + ": " + e.Message
}

// Errors is every fault that was found.
type Errors []Error

func (es Errors) Error() string {
	lines := make([]string, len(es))
	for i, e := range es {
		lines[i] = e.String()
		if e.Hint != "" {
			lines[i] += "; " + e.Hint
		}
	}
	return strings.Join(lines, "\n")
}

// A List gathers faults.
type List []Error

// Add records a fault once, however many generated states share it.
func (es *List) Add(pos, hint, format string, args ...any) {
	if e := (Error{pos, fmt.Sprintf(format, args...), hint}); !slices.Contains(*es, e) {
		*es = append(*es, e)
	}
}

// Err gives the faults as [Errors], or nil if there are none.
func (es List) Err() error {
	if len(es) == 0 {
		return nil
	}
	return Errors(es)
}

// New makes one fault.
func New(pos, hint, format string, args ...any) Errors {
	return Errors{{pos, fmt.Sprintf(format, args...), hint}}
}

// Suggest asks whether a near spelling among known was meant, or returns "".
func Suggest(word string, known []string) string {
	best, least := "", min(2, (len(word)+1)/2)+len(word)/8+1
	for _, k := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k)); d < least {
			best, least = k, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// Choices is Suggest, falling back on a short list of all that is known.
func Choices(word string, known []string) string {
	if hint := Suggest(word, known); hint != "" || len(known) == 0 || len(known) > 16 {
		return hint
	}
	return "known: " + strings.Join(known, ", ")
}

// Within places errors about data at the part of the spec that made the data.
func Within(err error, pos, what string) error {
	errs, ok := err.(Errors)
	if !ok {
		return err
	}
	errs = slices.Clone(errs)
	for i := range errs {
		errs[i].Pos, errs[i].Message = pos, what+": "+errs[i].Message
	}
	return errs
}
