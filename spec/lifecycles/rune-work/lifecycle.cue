package lifecycle

import (
	"github.com/machine/machine/spec/agents"
	"github.com/machine/machine/spec/rune"
)

name:    "rune-work"
doc:     "Works a Rune milestone: starts each task when it is ready, until all have landed or a person must decide."
initial: "locating"

// The workers and write_ledger of the lifecycle rune hold here too.
settings: {
	// A shell line that is run when the run reaches a gate.
	notify: *"" | string
	// For machine hook.
	hooks: agents.Settings
}

input: milestone!: =~rune.MilestoneID

vars: {
	// The main checkout, and the branch that the work is for.
	root: *"" | string
	into: *"" | string
	// From rune's settings.
	policy?: {write_ledger: bool, workers: [string]: string}

	// What the last survey found: the tasks, why none may start, the drift records that name
	// a task which has not ended, and the claims to check.
	tasks: [string]: #Task
	hold: *"" | string
	drifts: [string]: #Drift
	claims: [...string]
	// Whether there is a ledger to write to.
	keeps: *false | bool

	// The tasks that this run has started, could not start, was told to start, and has retired.
	started: [string]: bool
	refused: [string]: string
	added: [string]:   bool
	retired: [string]: bool

	// What each drift has frozen, and those that a person has seen or has overruled.
	freezes: [string]: #Freeze
	accepted: [...string]
	overruled: [...string]
	// The tasks that a person has named to replace frozen ones.
	successors: [string]: {title: string, milestone: string, needs: [...string], ...}

	// The claim in hand, those that are put off, and a line for each that is checked.
	claim?: #Claim
	postponed: [...string]
	findings: [...string]
}

#Prose: =~"\\S"

// A program that steps the run without the runtime may give no run.main.
_main: *run.main | vars.root
_project: rune.Project & {#root: _main}
_book: rune.Book & {#root: _main, #run: run.id, when: vars.keeps}

hooks:  settings.hooks
notify: settings.notify

drive: {
	stage: [if run.state == "checking" {"check"}, run.state][0]
	workers: vars.policy.workers
	recheck: "look"
	timeout: "24h"
}

states: locating: {
	doc: "Finds the main checkout, and makes this the milestone's only run."
	let here = do.checkout.out
	do: {
		checkout: rune.Locate & {#here: here}
		sole: rune.Sole & {#work: input.milestone, #claim: do.sole.out}
		policy: {effect: "run.settings", with: lifecycle: "rune"}
	}
	let given = do.policy.out.settings
	next: [{
		to: "surveying"
		set: {
			root: here.main
			into: here.main_branch
			// A copy of rune may lack them.
			policy: {write_ledger: *given.write_ledger | false, workers: *given.workers | {}}
		}
	}]
}

on: abort: {
	doc:  "Ends this run. Tasks that have begun go on in their own runs."
	last: true
	next: [_toAborted]
}

rules: {
	surveyed: {from: "starting", to: "starting", through: "surveying"}
	retired_by_a_person: {to: "retiring", approved: "replanning"}
}
