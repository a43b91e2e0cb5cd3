package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

name:    "rune"
doc:     "Takes one Rune task from its claim, through an executor and a verifier, to the main branch."
initial: "locating"
terse:   true

settings: {
	// These are handed on to each executor.
	rune.Settings

	// How many tasks may have an executor or a diagnoser at once.
	executors: *3 | int & >0
	// A person is asked at this many verifier failures, landing attempts,
	// and executor attempts in a row with nobody asked.
	max_failures: *2 | int & >0
	max_landings: *5 | int & >0
	max_attempts: *8 | int & >0
	// Whether the verifier tries the check without the change, in a throwaway checkout.
	probe: *true | bool
	// Files that never make the main checkout dirty.
	main_ignore: *[".rune/**", ".machine/**"] | [...string]
	// Whether to keep the ledger up to date, if there is one. It is read and checked either way.
	write_ledger: *true | bool
}

input: {
	task!: =~rune.TaskID
	// From the run that starts this one: the drift records that a person has overruled there.
	overruled?: [...string]
}

vars: {
	parts.Vars
	rune.Vars

	// The main checkout, the branch that the work is for, and the commit that the work builds on.
	root: *"" | string
	into: *"" | string
	base: *"" | string

	// The SHA-256 of the task file at the last claim.
	hash: *"" | string

	// Attempts to diagnose, execute, verify and land, named as in Rune's ledger.
	d: *0 | int
	e: *0 | int
	v: *0 | int
	l: *0 | int

	failures: *0 | int
	// Executor attempts since a person was last asked, and landing attempts that a person has added.
	streak: *0 | int
	extra:  *0 | int

	// Whether the ledger is written, the status that the row was last given, and what goes in it next.
	keeps:     *false | bool
	booked:    *"pending" | string
	finding:   *"" | string
	returned?: #Returned
	// Whether the ledger says that main is red, and the dependencies that have a row.
	red: *false | bool
	listed: [...string]

	// The dependencies that have not landed, and their runs.
	undone: [...string]
	after: [...string]
	// The latest executor's run and the drift id reserved for it, and who has published the change.
	executor: *"" | string
	slot:     *"" | string
	authors: [...string]
	// What the diagnoser said, and the commit of a bug's diagnosis.
	cause?: {root_cause: string, boundary: string}
	diagnosis: *"" | string

	// The gate that the run is on its way to, and what holds it there.
	halt:      *"" | string
	blocker:   *"" | string
	resume_at: *"fresh" | string
	// The drift records that stop the task, and those that a person has overruled.
	frozen: [...string]
	overruled: [...string]

	// For the verifier: the changed files that are there at the mode's first stage,
	// the ticked steps, and what the program has seen.
	early: [...string]
	ticks: [...string]
	seen: [string]: string

	// Whether a changed file is both the check and the change, so that neither can be tried alone.
	inseparable: *false | bool

	// What is about to be recorded.
	verdict?: #Verdict
	setback?: #Setback
}

summary: {
	task:     input.task
	title:    vars.task.title
	worktree: "\(_main)/.rune/worktrees/\(input.task)"
	attempts: "d\(vars.d)/e\(vars.e)/v\(vars.v)/l\(vars.l)"
	failures: vars.failures
	if vars.executor != "" {executor: vars.executor}
	if vars.commit != "" {commit: vars.commit}
	if vars.blocker != "" {blocker: vars.blocker}
	if len(vars.overruled) > 0 {overruled: vars.overruled}
	if vars.resume_at != "fresh" {resume_at: vars.resume_at}
}

change: {
	let verified = vars.commit != "" && (run.state == "landing" || run.state == "landed")
	if verified {dir: _main, tree: vars.commit}
	if !verified {dir: _files.worktree}
	base:   vars.base
	ignore: _ignore
	tests: globs: list.Concat([vars.tests, settings.tests])
}

hooks:  settings.hooks
notify: settings.notify

drive: {
	let stages = {"diagnosing.reproduced": "diagnose", verifying: "verify", explaining: "explain"}
	stage:   *stages[run.state] | run.state
	workers: settings.workers
}

// A program that steps the run without the runtime may give no run.main.
_main: *run.main | vars.root
_project: rune.Project & {#root: _main}
_files: rune.Files & {#root: _main, #id: input.task}
_today: strings.SliceRunes(run.now, 0, 10)
_short: strings.SliceRunes(vars.commit, 0, 7)
_ignore: {globs: settings.ignore, paths: vars.created}

#Prose: =~"\\S"

_job: {
	main:      _main
	into:      vars.into
	base:      vars.base
	worktree:  _files.worktree
	branch:    _files.branch
	mode:      "diagnosing"
	check:     vars.task.check.command
	oracle:    vars.oracle
	setup:     settings.setup
	known_red: vars.known_red
	(rune.#Classing & {"settings": settings, "vars": vars}).out
}

states: parts.Worktree & parts.Evidence & parts.Commit & parts.Landing & parts.Cleanup & {
	#job: _job

	// The executor proves the task's own mode. Here the only evidence is a diagnosis.
	#settings: {
		for key, value in settings if key != "modes" {(key): value}
		modes: diagnosing: stages: [_reproduction]
	}
	#vars: vars
	#worktree: {done: "proving", problem: "unopened"}
	#evidence: {
		now:     run.now
		lead:    "\(input.task): \(vars.task.title). Read the task, \(_files.task)"
		trail:   "If you cannot, step `undiagnosed`."
		no_read: vars.task.forbidden
		rework:  false
		done:    "committing"
	}
	#commit: {message: "\(input.task): reproduce \(vars.task.title)", done: "diagnosed", refused: "proving"}
	#land: {
		commit:  vars.commit
		base:    vars.base
		message: "Merge \(_files.branch): \(vars.task.title)"
		retest: ["merged", "contained"]
		refuse:   false
		landed:   "merged"
		conflict: "unmerged"
		red:      "unmerged"
		blocked:  "unmerged"
	}
	#cleanup: done: "noting.done"
}

on: abort: {
	doc: "Ends the run and its executor, and keeps the work."
	do: stop: _stopExecutor
	next: "noting.aborted"
}

_stopExecutor: {effect: "run.step", when: vars.executor != "", with: {id: vars.executor, event: "abort"}}
