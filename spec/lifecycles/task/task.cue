package task

import (
	"list"
	"path"
	"strings"

	"github.com/machine/machine/spec/agents"
	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/verify"
)

name:    "task"
doc:     "Takes one change from a worktree to the main branch, with proof and a person's approval."
initial: "locating"

settings: {
	verify.Settings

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
	// A shell line that tests this change.
	check!: =~"\\S"
	// Globs of the files that may change.
	surface!: [string, ...string]
	// Globs of the tests. Default: settings.tests.
	tests?: [...string]
	// A shell line for the whole suite. Default: check.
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
	main:     *"" | string
	into:     *"" | string
	base:     *"" | string
	worktree: *"" | string
}

_mode:   settings.pairs[input.type]
_branch: "task/\(run.id)"
_tests: [if input.tests != _|_ {input.tests}, settings.tests][0]

_job: {
	main:     vars.main
	into:     vars.into
	base:     vars.base
	worktree: vars.worktree
	branch:   _branch
	mode:     _mode
	check:    input.check
	oracle: [if input.oracle != _|_ {input.oracle}, input.check][0]
	setup: [if input.setup != _|_ {input.setup}, ""][0]
	expect: [if input.expect != _|_ {input.expect}, ""][0]
	source: [if input.source != _|_ {input.source}, []][0]
	surface: list.Concat([input.surface, _tests])
	tests: _tests
}

summary: {
	title:    input.title
	mode:     _mode
	worktree: vars.worktree
	branch:   _branch
	if vars.commit != "" {commit: vars.commit}
}

drive: {
	workers: settings.workers
	stage: [for mode, m in settings.modes for s in m.stages if run.state == "\(mode).\(s.name)" {s.name}, run.state][0]
}

on: abort: {
	doc: "Ends the run, and keeps the worktree and its branch."
	next: [{to: "aborted"}]
}

states: parts.Worktree & parts.Evidence & parts.Commit & parts.Landing & parts.Cleanup & {
	#job:      _job
	#settings: settings
	#vars:     vars
	#worktree: {fresh: true, done: "proving"}
	#evidence: {
		now:     run.now
		lead:    "Task \(run.id): \(input.title)"
		outside: "abort and start a task with a wider surface"
		done:    "committing"
	}
	#commit: {message: input.title, tidy: true, done: "landing", refused: "reworking"}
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

	locating: {
		doc: "Finds the main checkout, and checks the globs."
		let here = do.checkout.out
		do: {
			checkout: effect: "git.checkout"
			globs: {
				effect: "git.changes"
				when:   here.main_head != ""
				with: {dir: here.main, tree: here.main_head, sets: surface: globs: _job.surface}
			}
		}
		// A comma outside brackets, or a space after a star.
		let joined = [for glob in _job.surface if glob =~ #"^([^{\[]|\{[^{}]*\}|\[[^\]]*\])*(,|\* )"# {glob}]
		let folder = [if settings.worktrees != "" {path.Resolve(here.main, settings.worktrees, "unix")}, here.main + ".worktrees"][0]
		next: [
			{when: strings.ContainsAny(input.title, "\n\r"), invalid: "title is the commit's subject, so it must be one line"},
			{when: here.problem != "", invalid: here.problem},
			{when: here.main_head == "", invalid: "\(here.main) has no commit yet; make a first one"},
			{when: here.main_branch == "", invalid: "\(here.main) is on no branch; switch to the one that the work is for"},
			{when: do.globs.out.problem != "", invalid: do.globs.out.problem},
			{when: len(joined) > 0, invalid: "\(strings.Join(joined, "; ")) looks like several globs; repeat the key for each, or write [,] or [ ] for a character of a name"},
			{
				to: "opening"
				say: [if run.dir != here.root {"commands and globs start at the top of the checkout, not in \(run.dir)"}, ""][0]
				set: {main: here.main, into: here.main_branch, base: here.main_head, worktree: "\(folder)/\(run.id)"}
			},
		]
	}

	landing: {
		gate: {
			ask: strings.Join([
				"Land \(run.id) on \(vars.into): \(input.title)",
				vars.stat,
				for s in settings.modes[_mode].stages let proof = vars.evidence[s.name] for r in proof.runs {
					let printing = [if proof.expect != _|_ {", printing: \(proof.expect)"}, ""][0]
					strings.Replace("\(s.name): `\(r.command)` exits \(r.exit)\(printing)", "\n", "\\n", -1)
				},
				"To read it: git diff \(strings.SliceRunes(vars.evidence[vars.proved].base, 0, 12)) \(strings.SliceRunes(vars.commit, 0, 12))",
			], "\n")
			bind: {
				effect: "git.changes"
				with: {
					dir:    vars.worktree
					branch: _branch
					base:   vars.commit
					ignore: (parts.#Ignore & {"settings": settings, "vars": vars}).out
				}
			}
			reject: {
				data: reason: *"no reason was given" | string
				next: [{to: "reworking", set: note: "Rejected: \(data.reason)"}]
			}
			on: parts.Reclaims & {#reclaims: {modes: settings.modes, mode: _mode, expect: _job.expect}}
			on: rework: {
				doc: "Withdraws the work, to change it and prove it again."
				next: [{to: "reworking"}]
			}
		}
		next: [{to: "merging"}]
	}

	landed: {
		final: true
		returns: {status: "landed", branch: vars.into, commit: vars.commit, head: vars.landing.commit}
	}
	aborted: {
		final: true
		returns: {status: "aborted", branch: _branch, worktree: vars.worktree}
	}
}

rules: {
	approved: {to: "merging", approved: "landing"}
	merged: {to: "landed", through: "merging"}
	proved: {to: "landing", through: _lastProofs}
	begun: {to: "landing", through: [for mode, m in settings.modes {"\(mode).\(m.stages[0].name).proved"}]}
	proved_anew: {from: "reworking", to: "landing", through: _lastProofs}
	for mode, m in settings.modes for s in m.stages {
		"\(mode).\(s.name)": {from: "\(mode).\(m.stages[0].name)", to: "landing", through: "\(mode).\(s.name).proved"}
	}
}

_lastProofs: [for mode, m in settings.modes {"\(mode).\(m.stages[len(m.stages)-1].name).proved"}]
