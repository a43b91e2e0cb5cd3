package lifecycle

import (
	"list"
	"strings"
)

_live: [for task in vars.tasks if task.live != _|_ {task.live}]
_ready: (_with & {#status: "ready"}).ids

// Tasks that have landed unknown to their rows, as in a clone whose ledger is behind its history.
_unbooked: [for id, task in vars.tasks if task.landed && task.live == _|_ && task.listed !~ "^(done|retired|)$" {id}]

states: deciding: {
	doc: "Picks what is to be done next."
	let done = (_with & {#status: "done|retired"}).ids
	next: [
		{when: vars.keeps && len(_unbooked) > 0, to: "catching_up"},
		{when: len(_unsettled) > 0, to: "freezing"},
		{when: len(_alarming) > 0, to: "drifted"},
		{when: vars.hold == "" && len(_ready) > 0, to: "starting"},
		{when: vars.hold == "" && len(vars.claims) > 0, to: "assigning"},
		{when: len(_live) > 0, to: "working"},
		{when: len(_open) == 0 && len(done) > 0, to: "complete"},
		{when: len(_frozen) > 0, to: "replanning"},
		{to: "stalled", say: _stall},
	]
}

states: catching_up: {
	doc: "Makes the ledger show as done what has landed."
	do: ledger: _book & {
		#edits: [
			for task in _unbooked {
				table: "Tasks"
				where: id: task
				set: {status: "done", worktree: "merged", blocker: "", resume_at: ""}
			},
		]
		#out: ledger.out
	}
	next: "surveying"
}

states: starting: {
	doc: "Starts the lowest task that is ready. Its run waits for its surface and an executor's place."
	let task = _ready[0]
	let earlier = vars.tasks[task].runs
	do: child: {
		effect: "run.start"
		with: {
			lifecycle: "rune"
			id: [if earlier == 0 {task}, "\(task)-\(earlier+1)"][0]
			dir: _main
			args: {"task": task, if len(vars.overruled) > 0 {overruled: vars.overruled}}
			may_refuse: true
		}
	}
	next: [
		{
			when: do.child.out.id == ""
			to:   "surveying"
			set: [{path: ["refused", task], value: do.child.out.refusal}]
		},
		{to: "surveying", set: [{path: ["started", task], value: true}], say: "started \(do.child.out.id)"},
	]
}

states: working: {
	instruct: [
		if vars.hold != "" {vars.hold},
		"Each task goes on in its own run. `machine drive \(run.id)` hands them to workers.",
	]
	await: {
		runs: [for r in _live {r.id}]
		any: true
		seen: {for r in _live {(r.id): r.state}}
	}
	next: "surveying"
	on: {look: _look, add: _add}
}

states: stalled: {
	instruct: _stall
	await: {runs: [], pause: true}
	next: [_lookAgain]
	on: add: _add
}

_stall: [
	if vars.hold != "" {vars.hold},
	if vars.hold == "" {"No task of \(input.milestone) can start; the table says why."},
	if len(_addable) > 0 {"To start \(strings.Join(_addable, " or ")), step `add`."},
]

_addable: (_with & {#status: "stopped|unlisted"}).ids

// A task that was turned down is tried again only when someone may have put it right.
_lookAgain: {to: "surveying", set: refused: {}}

_look: {doc: "Reads the files afresh.", next: [_lookAgain]}

_add: {
	doc:  "Starts a task whose run was ended, or that has no row in the ledger."
	when: len(_addable) > 0
	data: task!: string
	next: [
		{
			when:    !list.Contains(_addable, data.task)
			invalid: "task must be \(strings.Join(_addable, " or "))"
		},
		{
			to: "surveying"
			set: [{path: ["added", data.task], value: true}, {path: ["started", data.task], value: false}]
		},
	]
}
