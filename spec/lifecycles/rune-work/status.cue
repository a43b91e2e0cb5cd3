package lifecycle

import (
	"list"
	"strings"
)

// What the last survey and this run's own doings come to.

_frozenBy: {for drift, freeze in vars.freezes for id in freeze.tasks {(id): (drift): true}}

// Each task's status, and what it waits for. The first that fits counts.
_standing: {
	for id, task in vars.tasks {
		(id): [
			if task.live != _|_ {
				status: [if task.live.phase == "gate" {"gate"}, "running"][0]
				note: [
					if task.live.phase == "gate" {"\(task.live.state): machine approve \(task.live.id)"},
					if !task.live.own {"started elsewhere: machine drive \(task.live.id)"},
					task.live.state,
				][0]
			},
			if task.landed {status: "done", note: ""},
			if task.listed == "retired" || vars.retired[id] != _|_ {status: "retired", note: ""},
			// A task file without a row may be left from a plan that was never finished.
			if task.listed == "" && vars.added[id] == _|_ {status: "unlisted", note: "it has no row in the ledger"},
			for drift, _ in *_frozenBy[id] | {} {status: "frozen", note: drift},
			if task.listed !~ "^(pending)?$" {status: task.listed, note: "in the ledger; only a pending task starts"},
			if vars.refused[id] != _|_ {status: "refused", note: vars.refused[id]},
			if (*vars.started[id] | false) {status: "stopped", note: "its run was ended"},
			if len(task.undone) > 0 {status: "waiting", note: "for \(strings.Join(task.undone, ", "))"},
			{status: "ready", note: ""},
		][0]
	}
}

// The ids of the tasks whose status matches.
_with: {
	#status: string
	ids: [for id, task in _standing if task.status =~ "^(\(#status))$" {id}]
}

// The tasks that are still part of the plan, and have not landed.
_open: [
	for id, task in vars.tasks if !task.landed && task.listed != "retired" && vars.retired[id] == _|_
	if task.listed != "" || vars.added[id] != _|_ || task.live != _|_ {id},
]

_rows: [for id, task in vars.tasks {"id": id, title: task.title, attempts: task.attempts, _standing[id]}]

_lines: list.Concat([[{id: "task", status: "status", attempts: "attempts", title: "title", note: ""}], _rows])
_widths: {for key in ["id", "status", "attempts"] {(key): list.Max([for row in _lines {len(row[key])}])}}
_table: [
	for row in _lines {
		strings.Join([
			for key in ["id", "status", "attempts"] {row[key] + strings.Repeat(" ", _widths[key]-len(row[key]))},
			row.title,
			if row.note != "" {"(\(row.note))"},
		], "  ")
	},
]

summary: {
	title:     "Milestone \(input.milestone)"
	milestone: input.milestone
	tasks:     _rows
	table:     strings.Join(_table, "\n") + "\n"
	if len(vars.findings) > 0 {findings: vars.findings}
}

show: ["table", "findings", "status", "landed", "retired", "unlisted", "unchecked"]

format: {
	key: "status"
	order: ["work", "status"]
	common: {work: string, landed: [...string], findings: [...string]}
	outcomes: {
		complete: {retired: [...string], unlisted: [...string], unchecked: [...string]}
		aborted: running: [...string]
	}
}

_returned: {work: input.milestone, landed: (_with & {#status: "done"}).ids, findings: vars.findings}

states: complete: {
	final: true
	returns: {
		_returned
		status: "complete"
		retired: (_with & {#status: "retired"}).ids
		unlisted: (_with & {#status: "unlisted"}).ids
		unchecked: vars.postponed
	}
}

_running: [for task in _live {task.id}]

_toAborted: {
	to: "aborted"
	say: [
		if len(_running) > 0 {"These tasks go on in their own runs: \(strings.Join(_running, ", "))."},
		if len(_running) > 0 {"`machine drive ID` finishes one, and `machine step ID abort` ends it."},
	]
}

states: aborted: {
	final: true
	returns: {_returned, status: "aborted", running: _running}
}
