package task

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/agents"
	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/verify"
)

settings: {
	verify.Settings

	// The project's suite, and what prepares a fresh checkout. They run whatever a task gives.
	oracle: *"" | string
	setup:  *"" | string
	// Defaults for a task's keys.
	check: *"" | string
	surface: [...string]
	// Globs of the files that only a surface which names them can change.
	protected: *verify.Protected | [...string]
	// Globs of the ignored files that a clean checkout borrows when there is no setup.
	carry: *verify.Carry | [...string]
	// Globs of the files that a task of the type docs may change.
	docs: *verify.Docs | [...string]

	// The types that a task may have. Empty means all that pairs has.
	types: [...string]

	// Gates and rules that are about the states of some modes would not hold another mode.
	let guarded = len([for state in $named if state == "*" || strings.Contains(state, ".") {state}]) > 0
	let redless = [
		for type in ["docs", "maintenance"] if list.Contains(types, type) || len(types) == 0 && !guarded {type},
	]
	let paired = [for _, mode in *$policy.pairs | {} if (*mode | "") == "stays_green" {mode}]
	if len(redless)+len(paired) > 0 {modes: stays_green: stages: *[verify.Done] | _}
	pairs: {for type in redless {(type): *"stays_green" | _}}

	// What a worker may relax. By default, nothing gets round a policy's gate on the start or on an abort.
	let vetted = len([for state in $named if list.Contains(["locating", "opening", "proving"], state) {state}]) > 0
	relax: {
		surface: *[if vetted {"gate"}, "allow"][0] | parts.#Terms
		check: *[if vetted {"gate"}, "allow"][0] | parts.#Terms
		aside:  *"allow" | parts.#Terms
		more:   *"allow" | parts.#Terms
		retire: *"allow" | parts.#Terms
		discard: *[if list.Contains($named, "aborted") {"gate"}, "allow"][0] | parts.#Terms
	}

	// What follows an approval, and the remote that the last two use.
	land:   *"merge" | "rebase" | "push" | "pull_request"
	remote: *"origin" | =~"^[^-\\s]\\S*$"
	// Whether the work lands as one commit, or with those that the worker made.
	history: *"squash" | "keep"
	// Whether the run's record becomes a git note, and whether that goes wherever the branch is pushed.
	record: *"push" | "local" | "off"
	// Shell lines for pull_request, and patterns of the commands by which an agent could merge one.
	forge: {
		open:    *_github.open | string
		update:  *_github.update | string
		view:    *_github.view | string
		details: *_github.details | string
		merges: *_github.merges | [...string]
	}

	// The folder for worktrees, from the main checkout. Default: NAME.worktrees beside it.
	worktrees: *"" | string
	// Whether the oracle runs in a fresh checkout even when landing is a fast-forward.
	always_retest: *false | bool
	// For machine drive: a shell line for each stage, or for "default".
	workers: [string]: string
	// For machine hook.
	hooks: agents.Settings
	// A shell line that is run when a task reaches a gate.
	notify: *"" | string
}

hooks: {
	settings.hooks
	if settings.land == "pull_request" {
		reserved: [if vars.request != _|_ for pattern in settings.forge.merges {pattern}]
	}
}
notify: settings.notify

_types: [
	if len(settings.types) == 0 for type, _ in settings.pairs {type},
	for type in settings.types {
		if settings.pairs[type] == _|_ {error("the policy's settings.types names \"\(type)\", which is no type")}
		type
	},
]
