package spec

import "github.com/machine/machine/spec/internal/guard"

// CUE cannot be cancelled, so a limit on an evaluation means ending the process that makes it.
// A command watches its own; a server hands them to a process that it can do without.

// Evaluating marks work that may evaluate CUE, until done is called. Marks may nest.
func Evaluating() (done func()) { return guard.Evaluating() }

// Evaluations reports whether this process is evaluating, and how often it has finished doing so.
func Evaluations() (busy bool, done int64) { return guard.Evaluations() }

// Delegate sends every later evaluation of this process through send, which must pass the question
// to [Answer] in another process of the same program. Its error becomes that of the one call.
// With nil, they are made here again.
func Delegate(send func(question []byte) (answer []byte, err error)) { guard.Delegate(send) }

// Answer makes the evaluation that [Delegate] has sent.
func Answer(question []byte) []byte { return guard.Answer(question) }
