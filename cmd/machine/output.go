package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Results go to stdout. Errors and hints go to stderr, in lower case after the
// program's name. With --json, stdout is one object, which holds the error too.

func invalid(format string, args ...any) error {
	return &machine.Error{Code: machine.Invalid, Message: fmt.Sprintf(format, args...)}
}

func refused(hint, format string, args ...any) error {
	return &machine.Error{Code: machine.Refused, Message: fmt.Sprintf(format, args...), Hint: hint}
}

// A failure is an error as JSON shows it.
type failure struct {
	machine.Error
	Faults spec.Errors `json:"faults,omitempty"` // each fault of a spec or of data
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	f := &failure{Error: machine.Error{Code: machine.CodeOf(err), Message: err.Error()}}
	if e, ok := errors.AsType[*machine.Error](err); ok {
		f.Hint = e.Hint
	}
	f.Faults, _ = errors.AsType[spec.Errors](err)
	return f
}

// exit reports err, and gives the exit status that goes with it.
func (a *app) exit(err error) int {
	f := failureOf(err)
	if f == nil {
		return 0
	}
	if a.json && !a.printed {
		a.printJSON(struct {
			Error *failure `json:"error"`
		}{f})
	}
	faults := f.Faults
	if faults == nil {
		faults = spec.Errors{{Message: f.Message, Hint: f.Hint}}
	}
	for _, e := range faults {
		a.warn("%s", e.String())
		if e.Hint != "" {
			a.warn("hint: %s", e.Hint)
		}
	}
	switch f.Code {
	case machine.Invalid:
		return 2
	case machine.Refused, machine.Stale:
		return 3
	}
	return 1
}

func (a *app) printJSON(v any) {
	enc := json.NewEncoder(a.stdout)
	enc.SetEscapeHTML(false)
	enc.Encode(v)
	a.printed = true
}

// say prints one line or paragraph of a result.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, printable(fmt.Sprintf(format, args...)))
}

func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.stderr, "machine: "+printable(fmt.Sprintf(format, args...)))
}

// printable keeps users' text and commands' output from steering a terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		if c != '\n' && c != '\t' && (unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c)) {
			return unicode.ReplacementChar
		}
		return c
	}, strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
}
