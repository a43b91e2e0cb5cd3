// Package roi takes a mission from a brief to its publication. The stages, verbs and
// rules are those of ROI 0.1.3 (instagrim-dev/roir, MIT).
//
// A mission passes through the files start, brief, outline, run, go, proof, review, verify,
// publish and learn, in that order.
package roi

import (
	"github.com/machine/machine/spec/agents"
	"github.com/machine/machine/spec/verify"
)

name:    "roi"
doc:     "A mission: brief, plans, proof for each, then an operator's verdict and publication."
initial: "start"
terse:   true

hooks:  settings.hooks
notify: settings.notify

settings: {
	// For machine hook.
	hooks: agents.Settings
	// A shell line that is run when a mission reaches a gate.
	notify: *"" | string
	// The policy that missions start with.
	verification_policy: *"default" | "strict"
	// The folder of promoted capabilities, from the top of the checkout.
	capabilities: *".roi/capabilities" | =~"^[^/]"
	// The program that runs a verification target, which is its last argument.
	runner: *["sh", "-c"] | [string, ...string]
	// A regular expression that every verification target must match.
	allowed_targets: *"" | string
	// The time limit of each target.
	target_timeout: *"600s" | =~"^([0-9.]+(ms|s|m|h))+$"
	// Globs of files that do not count as changes to the tree.
	ignore: verify.Settings.ignore
	// A target fails if a line of its output matches no_tests and none matches some_tests.
	no_tests:   verify.Settings.no_tests
	some_tests: verify.Settings.some_tests
	// How targets are run, and asked for the names of their tests.
	proof: {for key in ["env", "neutral", "names"] {(key): verify.Settings.proof[key]}}
	// The shell line with which drive works a stage.
	workers: {
		default?: string
		clarify?: string
		source?:  string
		outline?: string
		"run"?:   string
		go?:      string
		review?:  string
		edit?:    string
		learn?:   string
	}
}

input: {
	// The problem to solve.
	goal?: #Text
	// A plan as text, or the file that holds it.
	plan?:      string
	plan_file?: string
	#BriefDetail
}

vars: {
	// The top of the checkout.
	root: *"" | string
	// Its tree at the start, and when all changes were last accounted for.
	base: *"" | string
	tree: *"" | string
	// Files that changed outside any checkpoint, and those that targets made.
	stray: [...string]
	litter: [...string]

	brief: {...}
	policy: *settings.verification_policy | "default" | "strict"
	findings: [...string]
	// What earlier missions promoted: {path, lead}.
	capabilities: [...{path: string, lead: string}]
	// What was lost in reading plan text.
	warnings: [...string]

	// By id, the newest revision of each plan.
	plans: {...}
	// The plans that are not superseded: dependencies first, then by wave.
	order: [...string]
	// By id: {name, revision, orientation, proof, trust}. Any proof but "proved" says why one is owed.
	progress: {...}
	// By id: {paths, clean, stat, tree, run_number, independent}.
	work: {...}

	// ROI's runs are numbered within the mission. One at most is live.
	run_number: *0 | int
	run_status: *"none" | "live" | "completed" | "cancelled"
	// The plans that the newest run does not cover.
	left_out: [...string]
	// The plan in hand, its newest checkpoint, and what the current checkpoints cover.
	unit: *"" | string
	// The plan of this run's newest checkpoint.
	worked: *"" | string
	checkpoint: {...}
	covered: {actions: [...string], targets: [...string], tree: *"" | string}
	// Why work came back.
	feedback: *"" | string

	// The targets still to run, and the proof or verdict that waits for them.
	oracles: {commands: [...string], tree: *"" | string}
	pending: {...}

	// The plans under review or judgment.
	scope: [...string]
	// Those whose present proof has been passed.
	judged: [...string]
	reviews: {...}
	verdict: {...}
	handoffs: [...{...}]
	publication: {...}
	proposal: *"" | string
	// Where the promoted proposal is kept.
	capability_file: *"" | string
	learned:         *"" | "noop" | "promoted" | "declined"
}

change: {dir: vars.root, base: vars.base, ignore: _ignore, tests: globs: verify.Settings.tests}

// The events of every state that does not turn them off.
on: {
	plan_revise:   _revise
	plan_generate: _generate
	brief_revise: _reviseBrief & {last: true}
	orientation_check: _checkTree & {#drifted: "drifted"}
	run_cancel:      _cancel
	policy_strict:   _tighten
	mission_archive: _archive
}

// Those that must wait while a small decision is open.
_decideFirst: {
	brief_revise:      false
	plan_generate:     false
	plan_revise:       false
	orientation_check: false
	run_cancel:        false
}
