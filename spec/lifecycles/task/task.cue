package task

import (
	"list"
	"path"

	"github.com/machine/machine/spec/agents"
	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/verify"
)

name:    "task"
doc:     "Takes one change from a worktree to the main branch, with proof and a person's approval."
initial: "locating"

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

	// The folder for worktrees, from the main checkout. Default: NAME.worktrees beside it.
	worktrees: *"" | string
	// Whether the oracle runs in a fresh checkout even when landing is a fast-forward.
	always_retest: *false | bool
	// For machine drive: a shell line for each stage, or for "default".
	workers: [string]: string
	// For machine hook.
	hooks: agents.Settings
}

hooks: settings.hooks

input: {
	type!: or([for name, _ in settings.pairs {name}])
	// One line: the commit's subject.
	title!: =~"\\S"
	let usual = [if settings.check != "" {settings.check}, settings.oracle][0]
	if usual == "" {
		// A shell line that tests this change.
		check!: =~"\\S"
	}
	if usual != "" {
		// A shell line that tests this change.
		check: *usual | =~"\\S"
	}
	if len(settings.surface) == 0 {
		// Globs of the files that may change.
		surface!: [string, ...string]
	}
	if len(settings.surface) > 0 {
		// Globs of the files that may change.
		surface: *settings.surface | [string, ...string]
	}

	// Globs of the tests. Default: settings.tests.
	tests?: [...string]
	// A shell line for the whole suite, which runs beside the project's. With neither, it is check.
	oracle?: =~"\\S"
	// A shell line that prepares a fresh checkout.
	setup?: string
	// Text that the failing check must print.
	expect?: =~"\\S"
	// Globs of production code that would count as tests, such as a program that the check runs.
	source?: [...string]
}

vars: {
	parts.Vars
	into: *"" | string
	base: *"" | string
	// For policies to read.
	main:     *"" | string
	worktree: *"" | string
}

_mode:    settings.pairs[input.type]
_project: settings.oracle != ""
_branch:  "task/\(run.id)"
_tests:   *input.tests | settings.tests

// A program that steps the run without the runtime may give no run.main.
_main: *run.main | vars.main
_worktree: (_Worktree & {#main: _main}).out
_Worktree: {
	#main: string
	if settings.worktrees == "" {out: "\(#main).worktrees/\(run.id)"}
	if settings.worktrees != "" {out: "\(path.Resolve(#main, settings.worktrees, "unix"))/\(run.id)"}
}

_job: {
	main:     _main
	into:     vars.into
	base:     vars.base
	worktree: _worktree
	branch:   _branch
	mode:     _mode
	check:    input.check
	if !_project {oracle: *input.oracle | input.check}
	if _project {
		oracle: settings.oracle
		own_oracle: [if (*input.oracle | oracle) != oracle {input.oracle}, ""][0]
	}
	let own = *input.setup | ""
	setup: [
		if settings.setup == "" || own == settings.setup {own},
		if own == "" {settings.setup},
		"(\n\(settings.setup)\n) && (\n\(own)\n)",
	][0]
	expect: "\(*input.expect | "")"
	source: *input.source | []
	surface: list.Concat([input.surface, _tests])
	tests:     _tests
	declared:  input.surface
	usual:     settings.tests
	manifests: settings.proof.manifests
	configs:   settings.proof.configs
	protected: settings.protected
	carry:     settings.carry
	tolerant:  true
}

summary: {
	title:    input.title
	mode:     _mode
	worktree: _worktree
	branch:   _branch
	if vars.commit != "" {commit: vars.commit}
}

drive: {
	workers: settings.workers
	let stages = {for mode, m in settings.modes for s in m.stages {"\(mode).\(s.name)": s.name}}
	stage: *stages[run.state] | run.state
}

on: abort: {
	doc:  "Ends the run, and keeps the worktree and its branch."
	next: "aborted"
}

states: parts.Worktree & parts.Evidence & parts.Commit & parts.Landing & parts.Cleanup & {
	#job:      _job
	#settings: settings
	#vars:     vars
	#worktree: {fresh: true, done: "proving"}
	#evidence: {
		now:     run.now
		lead:    "Task \(run.id): \(input.title)"
		outside: "abort and start a task whose surface names them"
		project: _project
		done:    "committing"
	}
	#commit: {message: input.title, tidy: true, forecast: true, done: "landing", refused: "reworking"}
	#land: {
		commit:  vars.commit
		base:    vars.evidence[vars.proved].base
		message: "Merge \(_branch): \(input.title)"
		retest: ["merged", if settings.always_retest {"forward"}]
		landed:   "cleaning"
		conflict: "reworking"
		red:      "reworking"
	}
	#cleanup: done: "landed"

	landed: {
		final: true
		returns: {status: "landed", branch: vars.into, commit: vars.commit, head: vars.landing.commit}
	}
	aborted: {
		final: true
		returns: {status: "aborted", branch: _branch, worktree: _worktree}
	}
}
