package lifecycle

import (
	"list"
	"strings"
)

#Freeze: {
	// The tasks that the drift names, and all that depend on them.
	tasks: [...string]
	// How many tasks were open when it was first seen.
	of: int
	// What tasks was worked out from.
	from: string
}

// A freeze follows the tasks that its drift names, and those that are open and idle.
_grounds: {
	for id, drift in vars.drifts {
		(id): strings.Join([
			for task in drift.names {task},
			if len(drift.names) > 0 for task in _open {"\(task):\(vars.tasks[task].live == _|_)"},
		], " ")
	}
}
_unsettled: [for id, grounds in _grounds if (*vars.freezes[id].from | "-") != grounds {id}]

// The drifts that freeze any task, and those of them that are too large to work past unasked.
_frozen: [for id, freeze in vars.freezes if len(freeze.tasks) > 0 {id}]
_alarming: [
	for id in _frozen if !list.Contains(vars.accepted, id)
	let n = len(vars.freezes[id].tasks)
	if n >= 3 || 2*n >= vars.freezes[id].of || (*vars.drifts[id].milestone | false) {id},
]

states: freezing: {
	doc: "Works out what one drift freezes, and tells the ledger. A task that is running stops by itself."
	let id = _unsettled[0]
	let drift = vars.drifts[id]
	let before = *vars.freezes[id] | {tasks: [], of: len(_open)}
	let frozen = [
		for task in _open
		if list.Contains(drift.names, task) || list.Contains(do.closure.out.dependents, task) {task},
	]
	do: {
		closure: {
			effect: "graph.order"
			with: {
				nodes: [
					for task in _open {
						"id": task
						needs: [for other in vars.tasks[task].needs if list.Contains(_open, other) {other}]
					},
				]
				of: [for task in drift.names if list.Contains(_open, task) {task}]
			}
		}
		ledger: _book & {
			let entry = {"list": "Drift", item: "\(id)\\b.*"}
			let start = "\(id) (from \(drift.from))"
			let idle = [for task in frozen if vars.tasks[task].live == _|_ {task}]
			let thawed = [for task in before.tasks if !list.Contains(frozen, task) {task}]
			#edits: [
				if len(frozen) > 0 {
					entry
					text: "\(start) quiescing: \(strings.Join(frozen, ",")) — " +
						"closure: \(len(frozen)) of \(before.of) unfinished"
				},
				if len(frozen) == 0 && drift.entered {entry, text: "\(start) lifted: it freezes no task"},
				for task in idle {table: "Tasks", where: {"id": task, worktree: "—"}, set: worktree: "discarded"},
				for task in idle {
					table: "Tasks"
					where: {"id": task, status: "pending|unsized|blocked|awaiting"}
					set: {
						status:         "drifted"
						latest_finding: ".rune/drift/\(id).md"
						blocker:        "drift:\(id)"
						resume_at:      "replan"
					}
				},
				for task in thawed {
					table: "Tasks"
					where: {"id": task, status: "drifted", blocker: "drift:\(id)"}
					set: {status: "pending", blocker: "", resume_at: "fresh"}
				},
			]
			#out: ledger.out
		}
	}
	next: [{
		to: "surveying"
		set: [{path: ["freezes", id], value: {"tasks": frozen, of: before.of, from: _grounds[id]}}]
		say: [if len(frozen) > len(before.tasks) {"\(id) freezes \(strings.Join(frozen, ", "))"}]
	}]
}

// What a drift has frozen, in words.
_extent: {
	#id: string
	let freeze = vars.freezes[#id]
	text: "\(_project.dir)/drift/\(#id).md says that the plan is wrong. It freezes \(len(freeze.tasks)) of " +
		"\(freeze.of) unfinished tasks: \(strings.Join(freeze.tasks, ", "))."
}

states: drifted: {
	gate: {
		ask: [
			(_extent & {#id: _alarming[0]}).text,
			if (*vars.drifts[_alarming[0]].milestone | false) {"It also doubts the milestone's own acceptance."},
			"Approve to go on with the other tasks. Reject to end this run.",
		]
		reject: next: [_toAborted]
		on: abort: false
	}
	next: [{to: "surveying", set: accepted: list.Concat([vars.accepted, [_alarming[0]]])}]
}
