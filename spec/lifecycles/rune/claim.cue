package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: locating: {
	doc: "Finds the main checkout, and makes this the task's only run."
	let here = do.checkout.out
	let files = rune.Files & {#root: here.main, #id: input.task}
	let verdicts = _attempts & {#doc: do.verify.out}
	let landed = do.ended.out.runs
	let unreadable = [for found in [do.verify.out, do.lander.out] if found.exists && !found.ok {found.problem}]
	do: {
		checkout: effect: "git.checkout"
		sole: {effect: "claim.take", with: pool: "rune \(input.task)"}
		ended: {effect: "run.query", with: {lifecycles: [name], finished: true, brief: true, where: {state: "landed", "args.task": input.task}}}
		verify: {effect: "doc.records", with: path: files.verify}
		lander: {effect: "doc.records", with: path: files.landing}
	}
	next: [
		{when: here.problem != "", invalid: here.problem},
		{when: here.main_head == "" || here.main_branch == "", invalid: "\(here.main) must be on the branch that the work is for, with a commit"},
		{when: !do.sole.out.granted, deny: "\(input.task) has a run already; see `machine status \(do.sole.out.blockers[0])`"},
		{when: len(landed) > 0, deny: "\(input.task) has landed already; see `machine return \(landed[0].id)`"},
		{when: len(unreadable) > 0, invalid: unreadable[0]},
		{
			to: "reading"
			set: {
				root: here.main
				into: here.main_branch
				v:    verdicts.highest
				l: (_attempts & {#doc: do.lander.out}).highest
				failures: len([for b in verdicts.blocks if (b.fields.verdict & =~"^(?i)[*]*fail") != _|_ {b}])
			}
		},
	]
}

states: reading: rune.Reading & {
	doc: "Reads the task and the oracle, before every claim."
	#of: {root: vars.root, id: input.task, "settings": settings}
	#found: _
	let faults = [
		for fault in #found.task_faults {fault},
		if list.Contains(#found.vars.task.blocked_by, input.task) {"\(_files.task): the task is blocked by itself"},
		if len(#found.vars.task.acceptance) == 0 {"\(_files.task): no criterion is listed under an Acceptance heading"},
		for fault in #found.oracle_faults {fault},
	]
	next: [
		{when: len(faults) > 0 && vars.hash == "", invalid: faults[0]},
		{when: len(faults) > 0, to: "holding", set: {note: "\(faults[0]); put the file right.", after: []}},
		{to: "admitting", set: {for key, value in #found.vars {(key): value}, hash: #found.hash, halt: "", blocker: ""}},
	]
}

_pools: {
	// A surface is reserved until the task lands or stops. Any number may be, if none overlap.
	surfaces: {pool: "rune surfaces", capacity: 1000000, paths: vars.surface, by_id: true}
	executors: {pool: "rune executors", capacity: settings.executors, by_id: true}
}

states: admitting: {
	doc: "Checks that the task may start, and takes its surface and an executor's place."
	let book = _ledger & {#doc: do.ledger.out, #red: do.red.out}
	let drifts = (_frozenBy & {#found: do.drift.out}).ids
	let clear = len(_faults)+len(_holds)+len(drifts) == 0
	do: {
		ledger: _readLedger
		red:    _findRed
		pause: {effect: "file.stat", with: paths: [_project.paused]}
		drift: _findDrift
		open: {effect: "run.query", with: {lifecycles: [name], finished: false, brief: len(vars.task.blocked_by) == 0}}
		ended: {effect: "run.query", when: len(_unlisted) > 0, with: {lifecycles: [name], finished: true, where: state: "landed", select: tasks: "args.task"}}
		surface: {effect: "claim.take", when: clear, with: _pools.surfaces}
		place: {effect: "claim.take", when: [if clear {do.surface.out.granted}, false][0], with: _pools.executors}
	}

	_rows: {
		for id in list.Concat([[input.task], vars.task.blocked_by]) {
			(id): [for row in book.rows if row.id =~ "(?i)\\b\(id)\\b" {status: (_word & {#of: row.status}).word, attempts: *row.attempts | ""}]
		}
	}
	_faults: [
		if book.problem != "" {book.problem},
		for row in _rows[input.task] if row.status != "pending" || row.attempts =~ "[evl][1-9]" {
			"\(_project.ledger) shows \(input.task) as \(strings.TrimSpace("\(row.status) \(row.attempts)")), so it is left to Rune's own dispatcher"
		},
	]
	_unlisted: [for id in vars.task.blocked_by if len(_rows[id]) == 0 || len([for row in _rows[id] if row.status != "done" {row}]) > 0 {id}]
	_undone: [for id in _unlisted if !list.Contains(do.ended.out.selected.tasks, id) {id}]
	_running: {for id in _undone for r in do.open.out.runs if r.args.task == id {(id): r.id}}
	_holds: [
		if len(do.pause.out.present) > 0 {"Rune is paused, so nothing starts. Only the user removes \(_project.paused)"},
		if book.red {_ledgerRed},
		for r in do.open.out.runs if r.state == "stuck" {"Main is red, so nothing starts until a person clears it: see `machine status \(r.id)`."},
		for id in _undone {
			"\(id) must land first." + [if _running[id] == _|_ {" It has no run: `machine start \(name) --id \(id) task=\(id)`"}, ""][0]
		},
	]

	next: [
		{when: len(_faults) > 0, deny: _faults[0]},
		{
			when: len(drifts) > 0
			to:   "parking"
			set: {halt: "drifted", frozen: drifts, blocker: "drift:\(drifts[0])", note: "\(_project.dir)/drift/\(drifts[0]).md invalidates it."}
		},
		{when: len(_holds) > 0, to: "holding", set: {note: strings.Join(_holds, "\n"), after: [for id in _running {id}]}},
		{when: !do.surface.out.granted, to: "reserving"},
		{when: !do.place.out.granted, to: "queued"},
		{to: "claiming", set: {note: "", after: []}},
	]
}

_ledgerRed: "Main is not green, so nothing starts or lands until a person writes `main: green` in \(_project.ledger)"

_releaseAll: {
	place: {effect: "claim.release", with: pool: "rune executors"}
	surface: {effect: "claim.release", with: pool: "rune surfaces"}
}

states: {
	holding: {
		doc: "Gives up the task's claims while it cannot start."
		do:  _releaseAll
		next: [{to: "pending"}]
	}
	pending: {
		instruct: vars.note
		await: {runs: vars.after, pause: true}
		next: [{to: "reading"}]
	}
	reserving: {
		instruct: "Another task has a file of this one's surface."
		await: claim: _pools.surfaces
		next: [{to: "reading"}]
	}
	queued: {
		instruct: "Every executor's place is taken."
		await: claim: _pools.executors
		next: [{to: "reading"}]
	}
}

states: claiming: {
	doc: "Numbers the attempt above all that are on record, and checks a bug's diagnosis."
	let bug = vars.task.type == "bug"
	let attempt = list.Max([vars.e, do.used.out.highest]) + 1
	let last = (rune.ReadProgress & {#doc: do.log.out}).diagnosis
	let unreadable = [if bug {(_unreadable & {#docs: [do.log.out]}).problem}, ""][0]
	do: {
		used: {
			effect: "file.search"
			with: {
				dir: _project.dir
				patterns: ["decisions.md", "notes/\(input.task).{md,progress}", "{decisions,findings}/open/\(input.task)-*"]
				regexp: "(?m)\(input.task)[-/]e([0-9]+)|^attempt: ([0-9]+)"
			}
		}
		taken: {effect: "run.query", with: {ids: ["\(input.task)-e\(attempt)"], brief: true}}
		start: {effect: "git.ancestry", with: {dir: vars.root, ancestor: "refs/heads/\(vars.into)", commit: "refs/heads/\(_files.branch)"}}
		log: {effect: "doc.records", when: bug, with: path: _files.progress}
		named: {effect: "doc.paths", when: bug, with: files: check: last.check_file}
		held: {effect: "git.ancestry", when: bug, with: {dir: vars.root, ancestor: last.diagnosis_commit, commit: "refs/heads/\(_files.branch)"}}
	}
	_diagnosis: rune.CheckDiagnosis & {#diagnosis: last, #task: vars.task, #files: do.named.out.lists.check, #held: do.held.out.holds}
	_base: [if do.start.out.base != "" {do.start.out.base}, do.start.out.ancestor][0]
	next: [
		{when: unreadable != "", deny: unreadable},
		{when: do.taken.out.total > 0, to: "claiming", set: e: attempt},
		{when: [if bug {len(_diagnosis.faults) > 0}, false][0], to: "opening", set: {d: vars.d + 1, base: _base, diagnosis: "", evidence: {}, proved: ""}},
		{to: "dispatching", set: {e: attempt, base: _base, diagnosis: [if bug {do.held.out.ancestor}, ""][0], streak: vars.streak + 1, commit: ""}},
	]
}

states: retrying: {
	doc: "Starts another attempt, unless too many have passed with nobody asked."
	next: [
		{when: vars.streak >= settings.max_attempts, to: "parking", set: halt: "exhausted"},
		{to: "reading"},
	]
}
