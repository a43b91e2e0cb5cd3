package lifecycle

import (
	"list"

	"github.com/machine/machine/spec/parts"
)

// A branch to the gate "blocked".
_block: {
	#slug:  string
	#why:   string
	#until: string

	to: "parking"
	set: {halt: "blocked", blocker: "external:\(#slug)", note: "\(#why)\nIt unblocks when \(#until)"}
}

// A branch to the gate "drifted", for some drift records.
_drifted: {
	#ids: _

	to: "parking"
	set: {halt: "drifted", frozen: #ids, blocker: "drift:\(#ids[0])", finding: "drift/\(#ids[0]).md"}
}

// At these gates the person decides, so a worker cannot abort and start afresh.
_asking: {
	on: abort: false
	reject: *"noting.aborted" | _
}
_orEnd: "Reject to end the run; the work is kept."

states: parking: {
	doc: "Gives up the task's claims while a person decides."

	// Rune has no status for a task that has had too many attempts.
	let statuses = {question: "awaiting", drifted: "drifted", blocked: "blocked"}
	let status = *statuses[vars.halt] | "pending"
	do: {
		place:   _releaseAll.place
		surface: _releaseAll.surface
		tree:    _findWorktree
		ledger: _book & {
			let cells = _idle & {
				#tree:    tree.out
				"status": status
				if status != "pending" {blocker: vars.blocker}
				if status == "drifted" {resume_at: "replan"}
			}
			#edits: (_row & {#cells: cells}).edits
			#out: ledger.out
		}
	}
	let gates = ["question", "drifted", "salvage", "failed", "escalated", "exhausted"]
	next: [
		for halt in gates {when: vars.halt == halt, to: halt, set: {streak: 0, booked: status}},
		{to: "blocked", set: {streak: 0, booked: status}},
	]
}

states: {
	blocked: {
		gate: _asking & {ask: ["\(input.task) is blocked: \(vars.note)", _unblock]}
		next: "noting.pending"
	}

	failed: {
		gate: _asking & {
			ask: [
				"\(input.task) has failed verification \(vars.failures) times: \(vars.note)",
				"Approve for another attempt. \(_orEnd)",
			]
		}
		next: "noting.pending"
	}

	exhausted: {
		gate: _asking & {
			ask: [
				"\(input.task) has had \(settings.max_attempts) attempts in a row. The last: \(vars.note)",
				"Approve for as many again. \(_orEnd)",
			]
		}
		next: "noting.pending"
	}

	escalated: {
		gate: _asking & {ask: ["\(input.task) does not land: \(vars.note)", "Approve for another attempt. \(_orEnd)"]}
		next: [{to: "noting.pending", set: _oneMoreLanding}]
	}

	salvage: {
		gate: _asking & {
			ask: [
				"\(vars.executor) died with uncommitted work in \(_files.worktree)",
				vars.note,
				"Approve to hand it to the next attempt. Reject to discard it; it is saved under a ref first.",
			]
			reject: "discarding"
		}
		next: "noting.pending"
	}

	abandoning: {
		gate: _asking & {
			ask: "Discard the work of \(vars.executor) in \(_files.worktree)? " +
				"It is saved under a ref first, and the task starts afresh."
			reject: "in_progress"
		}
		do: stop: _stopExecutor
		next: "discarding"
	}

	drifted: {
		gate: _asking & {
			ask: [
				"\(input.task) has drifted. \(vars.note)",
				"Approve to retire the task for planning; any work is saved under a ref. " +
				"Reject to go on with it as it is.",
			]
			reject: next: [{to: "noting.pending", set: overruled: list.Concat([vars.overruled, vars.frozen])}]
		}
		next: "retiring"
	}

	discarding: (_discard & {#cleanup: {rewind: vars.diagnosis, done: "discarded"}}).cleaning
	discarded: next: [{to: "retrying", set: {resume_at: "fresh", note: "the work of \(vars.executor) was discarded."}}]

	retiring: (_discard & {#cleanup: done: "noting.discarded"}).cleaning
}

_discard: parts.Cleanup & {#job: _job, #settings: settings, #vars: vars, #cleanup: discard: true}

_unblock: "Approve only on proof of that, or on your own word; time passing is no proof. \(_orEnd)"

_oneMoreLanding: extra: list.Max([vars.extra, vars.l + 1 - settings.max_landings])
