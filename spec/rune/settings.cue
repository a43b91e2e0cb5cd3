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
	// For machine drive: a shell line for each stage, or for "default".
	workers: [string]: string
	// For machine hook.
	hooks: agents.Settings
	// A shell line that is run when a run reaches a gate.
	notify: *"" | string
}
