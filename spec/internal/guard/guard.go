// Package guard is the one door to every evaluation of CUE. It marks each for a watchdog, turns a
// panic into a fault, and can hand the work to another process, which is the only way to end it early.
package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/machine/machine/spec/internal/fault"
)

// A Courier takes a question to a process that calls [Answer], and brings back what that gave.
type Courier func(question []byte) (answer []byte, err error)

var (
	courier    atomic.Pointer[Courier]
	operations = map[string]func(json.RawMessage) answer{}
)

// Delegate sends all later evaluations through c; nil takes them back.
func Delegate(c Courier) { courier.Store(&c) }

// Delegated reports whether evaluations go through a [Courier].
func Delegated() bool {
	c := courier.Load()
	return c != nil && *c != nil
}

type question struct {
	Operation string
	Args      json.RawMessage
}

type answer struct {
	Value  json.RawMessage `json:",omitempty"`
	Faults fault.Errors    `json:",omitempty"`
	Error  string          `json:",omitempty"`
}

// Panicked starts the fault that stands for a panic.
const Panicked = "evaluation broke down"

// Define puts f behind the door. Its argument and result must survive a trip through JSON.
func Define[Q, A any](name string, f func(Q) (A, error)) func(Q) (A, error) {
	here := func(q Q) (a A, err error) {
		defer Evaluating()()
		defer func() {
			if cause := recover(); cause != nil {
				err = fault.New("", "this is a fault of machine or of CUE; write that part of the spec in another way", "%s: %v", Panicked, cause)
			}
		}()
		return f(q)
	}
	operations[name] = func(args json.RawMessage) answer {
		var q Q
		if err := json.Unmarshal(args, &q); err != nil {
			return answer{Error: err.Error()}
		}
		return answerOf(here(q))
	}
	return func(q Q) (A, error) {
		if c := courier.Load(); c != nil && *c != nil {
			return ask[Q, A](*c, name, q)
		}
		return here(q)
	}
}

func answerOf[A any](value A, err error) answer {
	var a answer
	if err == nil {
		a.Value, err = encode(value)
	}
	if faults, ok := errors.AsType[fault.Errors](err); ok {
		a.Faults = faults
	} else if err != nil {
		a.Error = err.Error()
	}
	return a
}

// Answer evaluates what a [Courier] has brought.
func Answer(encoded []byte) []byte {
	var q question
	a := answer{Error: "the evaluator was asked what it does not know"}
	if json.Unmarshal(encoded, &q) == nil && operations[q.Operation] != nil {
		a = operations[q.Operation](q.Args)
	}
	encoded, _ = encode(a) // its value has just been encoded
	return encoded
}

func ask[Q, A any](c Courier, name string, q Q) (value A, err error) {
	args, err := encode(q)
	if err != nil {
		return value, err
	}
	encoded, _ := encode(question{name, args}) // as before
	var a answer
	if encoded, err = c(encoded); err == nil {
		err = json.Unmarshal(encoded, &a)
	}
	switch {
	case err != nil:
		return value, err
	case a.Faults != nil:
		return value, a.Faults
	case a.Error != "":
		return value, errors.New(a.Error)
	}
	err = json.Unmarshal(a.Value, &value)
	return value, err
}

// encode leaves run data spelt as it is.
func encode[T any](v T) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}
