package cuex

import (
	"strings"

	"cuelang.org/go/cue/token"

	"cuelang.org/go/cue"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/machine/machine/spec/internal/fault"
)

// Position prints p, unless it lies in text that the loader made up.
func Position(p token.Pos) string {
	if !p.IsValid() || p.Filename() == "" {
		return ""
	}
	return p.String()
}

// FromCUE restates CUE's errors about the value called what, falling back on
// pos where CUE gives no position.
func FromCUE(err error, pos, what string) fault.Errors {
	var es fault.List
	for _, e := range cueerrors.Errors(err) {
		at := pos
		for _, p := range cueerrors.Positions(e) {
			if s := Position(p); s != "" {
				at = s
				break
			}
		}
		msg := Message(e)
		if IsHeading(msg) {
			continue
		}
		if what != "" {
			msg = what + ": " + msg
		}
		es.Add(at, "", "%s", msg)
	}
	if es == nil {
		es.Add(pos, "", "%s: %v", what, err)
	}
	return fault.Errors(es)
}

// Message is e's text without its path, which names the loader's own fields.
func Message(e cueerrors.Error) string {
	return cueerrors.StringWithConfig(e, &cueerrors.Config{OmitPath: true})
}

// Conflicts lists the constraints that v violates. A field or an element that is not there yet violates none.
func Conflicts(v cue.Value) (found fault.Errors) {
	for _, e := range cueerrors.Errors(v.Validate()) {
		if msg := Message(e); !strings.Contains(msg, "out of range") && !strings.Contains(msg, "undefined field") && !IsHeading(msg) {
			found = append(found, FromCUE(e, "", "")...)
		}
	}
	return found
}

// IsHeading reports whether a message only introduces those that follow it.
func IsHeading(msg string) bool { return strings.Contains(msg, "errors in empty disjunction") }
