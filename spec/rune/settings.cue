package rune

import (
	"github.com/machine/machine/spec/agents"
	"github.com/machine/machine/spec/verify"
)

// The settings of an executor.
Settings: {
	verify.Settings

	// A shell line that prepares a fresh checkout.
	setup: *"" | string
	// Globs of the ignored files that a clean checkout borrows when there is no setup.
	carry: *verify.Carry | [...string]
	// The most files that a task's surface may list.
	max_files: *5 | int & >0
	// An unblocks_when that has no other word than these names no condition.
	vague: *_vague | [...string]
	// For machine drive: a shell line for each stage, or for "default".
	workers: [string]: string
	// For machine hook.
	hooks: agents.Settings
	// A shell line that is run when a run reaches a gate.
	notify: *"" | string
}

_vague: [
	"a", "after", "again", "an", "and", "at", "attempt", "back", "be", "bit", "check", "come", "day", "days",
	"eventually", "few", "fixed", "for", "has", "hopefully", "hour", "hours", "if", "in", "is", "it", "its", "just",
	"later", "maybe", "minute", "minutes", "n", "next", "none", "not", "now", "ok", "once", "one", "or", "passed",
	"passes", "please", "point", "possible", "ready", "resolved", "retried", "retry", "run", "s", "seconds",
	"session", "some", "sometime", "soon", "sure", "tbd", "that", "the", "then", "things", "this", "time", "todo",
	"tomorrow", "try", "unblocked", "unknown", "until", "wait", "we", "week", "when", "whenever", "while", "work",
	"works",
]
