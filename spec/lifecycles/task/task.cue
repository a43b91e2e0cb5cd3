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

	// The commits that may have been on the remote's copy of the branch, and one that someone else put there.
	pushed: [...string]
	foreign:  *"" | string
	request?: #Request
	// The commit that the forge made of it.
	merged_as: *"" | string
}

summary: {
	title:    _title
	mode:     _mode
	worktree: _worktree
	branch:   _branch
	into:     vars.into
	if vars.commit != "" {commit: vars.commit}
	if vars.request != _|_ {request: vars.request.url}
}

change: {
	let saved = *vars.cleanup.saved | ""
	let gone = run.state == "landed" || run.state == "pushed"
	let fixed = [if saved != "" {saved}, if run.state == "landing" || gone {vars.commit}, ""][0]
	if fixed == "" {dir: _worktree}
	if fixed != "" {dir: _main, tree: fixed}
	if gone {base: vars.evidence[vars.proved].base}
	if !gone {base: vars.base, upstream: _upstream}
	ignore: (parts.#Ignore & {"settings": settings, "vars": vars}).out
	tests: (parts.#Classes & {job: _job, "vars": vars}).out.tests
	if vars.reviewed != _|_ {reviewed: vars.reviewed}
	checkout: [if vars.has_worktree && !(*vars.cleanup.branch_removed | false) {_worktree}, ""][0]
	setup: _job.setup
}

drive: {
	workers: settings.workers
	cancel:  "abort"
	let stages = {
		for mode, m in settings.modes for s in m.stages {
			"\(mode).\(s.name)": [if vars.between {m.stages[0].name}, s.name][0]
		}
	}
	stage: *stages[run.state] | run.state
}

_relax: {aside: settings.relax.aside, more: settings.relax.more, retire: settings.relax.retire}

states: parts.Worktree & parts.Evidence & parts.Commit & parts.Cleanup & {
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
		history: settings.history
		insist:  vars.amended.title != _|_ || vars.amended.body != _|_ ||
				_body != "" && settings.history == "squash"
		forecast: true
		if !_remote {style: _style}
		cure:    _cures.message
		done:    "landing"
		refused: "reworking"
	}
	#cleanup: {
		if settings.land == "push" {rewind: vars.commit, done: "pushed"}
		if settings.land != "push" {
			landed: [if _remote || vars.landing.rebased != _|_ {vars.commit}, ""][0]
			done: "landed"
		}
	}
}
