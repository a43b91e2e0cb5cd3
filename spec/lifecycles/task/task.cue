package task

import (
	"strings"

	"github.com/machine/machine/spec/parts"
)

name:    "task"
doc:     "Takes one change from a worktree to the main branch, with proof and a person's approval."
initial: "locating"
terse:   true

vars: {
	parts.Vars
	into: *"" | string
	base: *"" | string
	// For policies to read.
	main:     *"" | string
	worktree: *"" | string

	// The package, from the top of the checkout.
	dir: *"" | string
	// The commit that the task's branch starts at, and the tree of any uncommitted work that it takes up.
	start: *"" | string
	taken: *"" | string
	// The branch that a borrowed checkout was on.
	back: *"" | string

	amended: #Amended
	// An amendment that waits for a person.
	proposal?: {amended: #Amended, scripts: [...string], mixed_programs: [...string]}
	// Whether an amendment has sent work that had a proof back to the first stage.
	redone: *false | bool
	// The work as it was last rejected.
	reviewed?: {base: string, tree: string}
}

summary: {
	title:    _title
	mode:     _mode
	worktree: _worktree
	branch:   _branch
	into:     vars.into
	if vars.commit != "" {commit: vars.commit}
}

change: {
	let saved = *vars.cleanup.saved | ""
	let fixed = [if saved != "" {saved}, if run.state == "landing" || run.state == "landed" {vars.commit}, ""][0]
	if fixed == "" {dir: _worktree}
	if fixed != "" {dir: _main, tree: fixed}
	if run.state == "landed" {base: vars.evidence[vars.proved].base}
	if run.state != "landed" {base: vars.base, upstream: vars.into}
	ignore: (parts.#Ignore & {"settings": settings, "vars": vars}).out
	if vars.reviewed != _|_ {reviewed: vars.reviewed}
}

drive: {
	workers: settings.workers
	let stages = {
		for mode, m in settings.modes for s in m.stages {
			"\(mode).\(s.name)": [if vars.between {m.stages[0].name}, s.name][0]
		}
	}
	stage: *stages[run.state] | run.state
}

_relax: {aside: settings.relax.aside, more: settings.relax.more, retire: settings.relax.retire}

states: parts.Worktree & parts.Evidence & parts.Commit & parts.Landing & parts.Cleanup & {
	#job:      _job
	#settings: settings
	#vars:     vars
	#worktree: {fresh: true, start: vars.start, files: vars.taken, done: "proving"}
	#evidence: {
		now:  run.now
		lead: strings.TrimSpace("Task \(run.id): \(_title)\n\(*input.description | "")")
		brief: [if input.description != _|_ {input.description}]
		outside: [
			if settings.relax.surface == "forbid" {"start a task from=\(_branch) whose surface names them"},
			"",
		][0]
		cures:     _cures
		relax:     _relax
		inherited: vars.redone
		project:   _project
		done:      "committing"
	}
	#commit: {
		message: _message
		tidy:    true
		fold:    _message != strings.TrimSpace(input.title) || vars.amended.title != _|_ || vars.amended.body != _|_
		began: [if vars.start != vars.base {vars.start}, ""][0]
		forecast: true
		cure:     _cures.message
		done:     "landing"
		refused:  "reworking"
	}
	#land: {
		commit:  vars.commit
		base:    vars.evidence[vars.proved].base
		message: "Merge \(_branch): \(_title)"
		retest: ["merged", if settings.always_retest {"forward"}]
		taken:    vars.taken
		landed:   "cleaning"
		conflict: "reworking"
		red:      "reworking"
	}
	#cleanup: done: "landed"

	landed: {
		final: true
		returns: {status: "landed", branch: vars.into, commit: vars.commit, head: vars.landing.commit}
	}
}
