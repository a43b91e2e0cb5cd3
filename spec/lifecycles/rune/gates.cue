package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

#Prose: =~"\\S"

// The vars of a stop at the gate "blocked".
_blocked: {
	#slug:   string
	#why:    string
	#until:  string
	halt:    "blocked"
	blocker: "external:\(#slug)"
	note:    "\(#why)\nIt unblocks when \(#until)"
}

// At these gates the person decides, so a worker cannot abort and start afresh.
_asking: {
	on: abort: false
	reject: *"aborted" | _
}
_orEnd: "Reject to end the run; the work is kept."

states: parking: {
	doc: "Gives up the task's claims while a person decides."
	do:  _releaseAll
	let gates = ["question", "drifted", "salvage", "failed", "escalated", "exhausted"]
	next: [
		for halt in gates {when: vars.halt == halt, to: halt, set: streak: 0},
		{to: "blocked", set: streak: 0},
	]
}

states: {
	question: {
		gate: _asking & {
			ask: "\(input.task) needs a decision.\n\(vars.note)\nApprove with decided=… to answer. \(_orEnd)"
			data: {decided!: #Prose, rationale: *"-" | string}
		}
		let id = strings.TrimPrefix(vars.blocker, "decision:")
		let answer = [{status: "decided"}, {decided: gate.data.decided}, {rationale: gate.data.rationale}]
		do: {
			update: {effect: "doc.set", with: {path: _project.decisions, name: id, fields: answer}}
			// The answer is kept even if its question has been deleted.
			add: {
				effect: "file.append"
				when:   !update.out.found
				with: {path: _project.decisions, heading: "## \(id)", fields: list.Concat([answer, [{source: "\(input.task)/e\(vars.e)"}]])}
			}
		}
		next: [{to: "reading"}]
	}

	blocked: {
		gate: _asking & {ask: "\(input.task) is blocked: \(vars.note)\n\(_unblock)"}
		next: [{to: "reading"}]
	}

	failed: {
		gate: _asking & {ask: "\(input.task) has failed verification \(vars.failures) times: \(vars.note)\nApprove for another attempt. \(_orEnd)"}
		next: [{to: "reading"}]
	}

	exhausted: {
		gate: _asking & {ask: "\(input.task) has had \(settings.max_attempts) attempts in a row. The last: \(vars.note)\nApprove for as many again. \(_orEnd)"}
		next: [{to: "reading"}]
	}

	escalated: {
		gate: _asking & {ask: "\(input.task) does not land: \(vars.note)\nApprove for another attempt. \(_orEnd)"}
		next: [{to: "reading", set: _oneMoreLanding}]
	}

	salvage: {
		gate: _asking & {
			ask:    """
				\(vars.executor) died with uncommitted work in \(_files.worktree)
				\(vars.note)
				Approve to hand it to the next attempt. Reject to discard it; it is saved under a ref first.
				"""
			reject: "discarding"
		}
		next: [{to: "reading"}]
	}

	abandoning: {
		gate: _asking & {
			ask:    "Discard the work of \(vars.executor) in \(_files.worktree)? It is saved under a ref first, and the task starts afresh."
			reject: "in_progress"
		}
		do: stop: _stopExecutor
		next: [{to: "discarding"}]
	}

	drifted: {
		gate: _asking & {
			ask: """
				\(input.task) has drifted. \(vars.note)
				Approve to retire the task for planning; any work is saved under a ref. Reject to go on with it as it is.
				"""
			reject: next: [{to: "reading", set: overruled: list.Concat([vars.overruled, vars.frozen])}]
		}
		next: [{to: "retiring"}]
	}

	discarding: (_discard & {#cleanup: {rewind: vars.diagnosis, done: "discarded"}}).cleaning
	discarded: next: [{to: "retrying", set: {resume_at: "fresh", note: "the work of \(vars.executor) was discarded."}}]

	retiring: (_discard & {#cleanup: done: "retired"}).cleaning
	retired: {
		final: true
		returns: {_returned, status: "drifted", drift: vars.frozen[0], if vars.cleanup.saved != "" {saved: vars.cleanup.saved}}
	}
}

_discard: parts.Cleanup & {#job: _job, #settings: settings, #vars: vars, #cleanup: discard: true}

_unblock: "Approve only on proof of that, or on your own word; time passing is no proof. \(_orEnd)"

_oneMoreLanding: extra: list.Max([vars.extra, vars.l + 1 - settings.max_landings])
