package execute

import (
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

name:    "rune-execute"
doc:     "One attempt of Rune's executor: from a dispatch block to a published commit or a handoff."
initial: "dispatched"

settings: rune.Settings

hooks:  settings.hooks
notify: settings.notify

// A rune-dispatch block. What is missing or wrong in it blocks the attempt, so nothing is required here.
input: {
	follow:        *"" | string
	work:          *"" | string
	attempt:       *"" | int | string
	main_root:     *"" | string
	worktree_path: *"" | string
	// Absolute paths, as a list or a map.
	pointers?: _
	reports: drift: {id: *"" | string, staging: *"" | string, final: *"" | string}
	// Illegal: the key is work.
	task?: _
}

vars: {
	parts.Vars
	rune.Vars

	// The dispatch, made safe to build paths from.
	root:     *"" | string
	id:       *"" | string
	attempt:  *0 | int
	worktree: *"" | string
	// Whether the task has a worktree or a branch, and whether this attempt has opened them.
	held:   *false | bool
	opened: *false | bool
	// The main branch, and the commit that the work started from.
	into: *"" | string
	base: *"" | string
	// A bug's diagnosis commit.
	diagnosis: *"" | string

	// What earlier attempts left: see recall.cue and recover.cue.
	past?:     #Past
	brief:     *"" | string
	inherited: *false | bool

	// The ticked steps, and a digest of the surface at the last tick.
	ticks: [...int]
	ticked: *"" | string
	// The number of the last finding.
	findings: *0 | int
	// The summary of the return, and why the attempt stops early.
	outcome: *"" | string
	stop?:   #Stop
	// The conversations that filed a finding, and the one that published, if they have ids.
	finders: [...string]
	author: *"" | string
	// The token for the next attempt.
	resume_at: *"fresh" | string
}

summary: {
	if vars.task != _|_ {title: vars.task.title}
	work:     vars.id
	attempt:  vars.attempt
	worktree: vars.worktree
	if vars.author != "" {author: vars.author}
	if len(vars.finders) > 0 {finders: vars.finders}
	if vars.commit != "" {commit: vars.commit}
}

drive: {
	stage:   strings.Split(run.state, ".")[strings.Count(run.state, ".")]
	workers: settings.workers
}

_files: rune.Files & {#root: vars.root, #id: vars.id}
_staged: rune.Staged & {#root: vars.root, #id: vars.id, #attempt: vars.attempt}
_slot: rune.DriftSlot & {#root: vars.root, id: input.reports.drift.id}
_stages: settings.modes[vars.task.verification].stages
_ignore: {globs: settings.ignore, paths: vars.created}
_today: strings.SliceRunes(run.now, 0, 10)

#Prose: =~"\\S"

_job: {
	main:      vars.root
	into:      vars.into
	base:      vars.base
	worktree:  vars.worktree
	branch:    "task/\(vars.id)"
	mode:      vars.task.verification
	check:     vars.task.check.command
	oracle:    vars.oracle
	setup:     settings.setup
	known_red: vars.known_red
	(rune.#Classing & {"settings": settings, "vars": vars}).out
}

// The arguments of git.changes for the executor's own work, which a diagnosis is no part of.
_ownWork: {
	dir: vars.worktree
	base: [if vars.diagnosis != "" {vars.diagnosis}, vars.base][0]
	upstream: vars.into
	ignore:   _ignore
	sets: {
		surface: globs: vars.surface
		outside: {globs: ["**"], except: vars.surface}
	}
}

states: parts.Worktree & parts.Evidence & parts.Commit & parts.Cleanup & {
	#job:      _job
	#settings: settings
	#vars:     vars
	#worktree: {done: "recovering", problem: "unopened"}
	#evidence: {
		now:  run.now
		lead: strings.Join(_lead, "\n")
		todo: {if vars.diagnosis != "" {red: _redAgain}}
		trail:     strings.Join(_trail, "\n")
		outside:   "step `drift` if the task cannot do without them"
		no_read:   vars.task.forbidden
		resume:    true
		inherited: vars.inherited
		done:      "ready"
	}
	#commit: {
		message: "\(vars.id): \(vars.task.title)"
		tidy:    vars.diagnosis == "" && vars.past.published == ""
		done:    "publishing"
		refused: "reworking"
	}
	#cleanup: {discard: true, done: "discarded"}
}

// The worker's events have no place before the work is open, or once it is ending.
states: {
	for name in [
		"dispatched", "reading", "recalling", "opening", "unopened", "recovering",
		"committing", "publishing", "stopping", "cleaning", "discarded", "undiscarded",
	] {
		(name): on: {
			tick:     false
			adapted:  false
			finding:  false
			budget:   false
			blocked:  false
			question: false
			drift:    false
		}
	}
}
