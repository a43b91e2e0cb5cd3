package lifecycle

import "github.com/machine/machine/spec/rune"

// How the task's row is kept. Each write also logs the worker that has just returned.

// What a worker's return adds to the Dispatches table.
#Returned: {
	phase:   "diagnose" | "execute" | "verify" | "land"
	outcome: string
	// What has become of a drift id, if it is used.
	report?: {id: string, outcome: string}
}

// The edits that give the row some cells.
_row: {
	#cells: {status: string, ...}

	let back = vars.returned
	let slot = {followed: "drift", work: input.task}
	edits: [
		{
			table: "Tasks"
			where: id: input.task
			// A status that someone else has given it is never overwritten.
			expect: status: {
				match: "\(vars.booked)|\(#cells.status)|pending"
				want:  "\(vars.booked), as run \(run.id) left it"
			}
			set: {
				#cells
				attempts: *summary.attempts | string
				failures: "\(vars.failures)"
				worktree: *_files.worktree | string
				blocker:  *"" | string
				if vars.finding != "" {latest_finding: *".rune/\(vars.finding)" | string}
			}
			add: rune.NewRow & {#id: input.task, #task: vars.task, #needs: vars.listed}
		},
		if vars.returned != _|_ {
			let followed = [if back.phase == "diagnose" {"bug"}, back.phase][0]
			rune.Dispatch & {#of: {phase: back.phase, "followed": followed, work: input.task, outcome: back.outcome}}
		},
		if vars.returned.report != _|_ {rune.Slot & {#of: {slot, back.report}}},
		if vars.slot != "" {
			table: "Dispatches"
			where: {phase: "report-slot", outcome: "pending \(vars.slot):.*"}
			set: outcome: "unused \(vars.slot)"
		},
	]
}

_book: rune.Book & {#root: _main, #run: run.id, when: vars.keeps}

_findWorktree: {effect: "file.stat", when: vars.keeps, with: paths: [_files.worktree]}

// The cells of a task that nobody works on, given the result of that.
_idle: {
	#tree: _
	if len(#tree.present) > 0 {resume_at: *vars.resume_at | string}
	if len(#tree.present) == 0 {
		worktree: [if vars.e+vars.d > 0 || vars.halt == "drifted" {"discarded"}, ""][0]
		resume_at: *"fresh" | string
	}
}

// A state that writes the row, and goes on.
_noting: {
	#cells: {status: string, ...}
	#more: [...]
	#to: string

	let cells = #cells
	doc: "Makes the ledger show the task as \(cells.status)."
	do: ledger: _book & {
		#edits: [for edit in (_row & {#cells: cells}).edits {edit}, for edit in #more {edit}]
		#out: ledger.out
	}
	next: [{to: #to, set: booked: cells.status}]
}

// The landing attempt that is about to begin counts.
_landingCells: {status: "landing", resume_at: "land", attempts: "d\(vars.d)/e\(vars.e)/v\(vars.v)/l\(vars.l+1)"}

states: "noting.diagnosing": _noting & {#cells: {status: "diagnosing", resume_at: "diagnose"}, #to: "opening"}

states: "noting.verifying": _noting & {#cells: {status: "verifying", resume_at: "verify"}, #to: "inspecting"}

states: "noting.no_oracle": _noting & {
	#cells: {status: "blocked", blocker: vars.blocker, resume_at: "verify"}
	#to: "no_oracle"
}

states: "noting.landing": _noting & {#cells: _landingCells, #to: "landing"}

states: "noting.stuck": _noting & {
	#cells: {status: "blocked", blocker: vars.blocker, resume_at: "land"}
	#more: [{field: "main", text: "red"}]
	#to: "stuck"
}

states: "noting.cleared": _noting & {#cells: _landingCells, #more: [{field: "main", text: "green"}], #to: "landing"}

states: "noting.done": _noting & {
	#cells: {status: "done", latest_finding: "", resume_at: "", if vars.cleanup.problem == "" {worktree: "merged"}}
	#to: "landed"
	on: abort: false
}

states: "noting.pending": {
	doc: "Makes the ledger show the task as pending."
	do: {
		tree: _findWorktree
		ledger: _book & {
			#edits: (_row & {#cells: _idle & {#tree: tree.out, status: "pending"}}).edits
			#out: ledger.out
		}
	}
	next: [{to: "reading", set: booked: "pending"}]
}

states: "noting.discarded": {
	doc: "Tells the ledger that a drifted task has no worktree, unless a planner has retired it already."
	do: ledger: _book & {
		#edits: [
			if vars.cleanup.problem == "" {
				{table: "Tasks", where: {id: input.task, status: "drifted"}, set: worktree: "discarded"}
			},
		]
		#out: ledger.out
	}
	next: "retired"
	on: abort: false
}

states: "noting.aborted": {
	doc: "Leaves the task pending for a later run. No ledger keeps a run from ending."
	let writes = vars.keeps && vars.booked != "pending"
	do: {
		tree: _findWorktree
		ledger: {
			effect: "doc.register"
			when:   writes
			with: {
				path: _project.ledger
				form: rune.Ledger
				edits: (_row & {#cells: _idle & {#tree: tree.out, status: "pending"}}).edits
			}
		}
	}
	let problem = *do.ledger.out.problem | ""
	next: [{to: "aborted", say: [if problem != "" {"the ledger is left as it was: \(problem)"}]}]
}
