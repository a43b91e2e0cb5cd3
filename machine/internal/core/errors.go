package core

import (
	"errors"
	"fmt"

	"github.com/machine/machine/spec"
)

// A Code says what kind of failure an [Error] is.
type Code string

const (
	Fault   Code = "fault"   // I/O, git or the store failed
	Busy    Code = "busy"    // another process is stepping the run
	Invalid Code = "invalid" // bad usage, spec or data; nothing has changed
	Refused Code = "refused" // the lifecycle says no
	Stale   Code = "stale"   // the run, or what a gate is bound to, has changed
)

// An Error is a failure that a caller may branch on.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an [Error].
func Errorf(code Code, hint, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...), hint}
}

// CodeOf classifies any error of this module.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	if _, ok := errors.AsType[spec.Errors](err); ok {
		return Invalid
	}
	return Fault
}

// Join makes one of two outcomes of a command, either of which may be nil. The later one sets the code.
func Join(e, later *Error) *Error {
	switch {
	case e == nil:
		return later
	case later == nil || later.Message == e.Message:
		return e
	}
	return &Error{later.Code, e.Message + "\n" + later.Message, later.Hint}
}
