package view

import (
	"errors"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// A Failure is an error as JSON shows it.
type Failure struct {
	machine.Error
	Faults spec.Errors `json:"faults,omitempty"` // each fault of a spec or of data
}

// FailureOf gives nil for no error.
func FailureOf(err error) *Failure {
	if err == nil {
		return nil
	}
	f := &Failure{Error: machine.Error{Code: machine.CodeOf(err), Message: err.Error()}}
	if e, ok := errors.AsType[*machine.Error](err); ok {
		f.Hint = e.Hint
	}
	f.Faults, _ = errors.AsType[spec.Errors](err)
	return f
}

// Lines gives each fault, and each hint, as a line.
func (f *Failure) Lines() []string {
	if f.Faults == nil {
		return faultLines(spec.Errors{{Message: f.Message, Hint: f.Hint}}, "")
	}
	return faultLines(f.Faults, "")
}

func faultLines(faults spec.Errors, label string) (text []string) {
	for _, e := range faults {
		if text = append(text, label+e.String()); e.Hint != "" {
			text = append(text, "hint: "+e.Hint)
		}
	}
	return text
}

// ExitStatus is the status that goes with f.
func (f *Failure) ExitStatus() int {
	switch f.Code {
	case machine.Invalid:
		return 2
	case machine.Refused, machine.Stale:
		return 3
	}
	return 1
}

// Failed is the result of a command that has nothing else to show.
type Failed struct {
	Error *Failure `json:"error"`
}

// Text is empty, as errors go elsewhere.
func (Failed) Text() string { return "" }
