package lifecycle

import (
	"list"

	"github.com/machine/machine/spec/rune"
)

states: locating: {
	doc: "Finds the main checkout, and makes this the task's only run."
	let here = do.checkout.out
	let files = rune.Files & {#root: here.main, #id: input.task}
	do: {
		checkout: rune.Locate & {#here: here}
		sole: rune.Sole & {#work: input.task, #claim: do.sole.out}
		verify: {effect: "doc.records", with: path: files.verify}
		lander: {effect: "doc.records", with: path: files.landing}
	}

	// The counts go on from the records of earlier runs.
	let verdicts = _attempts & {#doc: do.verify.out}
	next: [
		{when: do.verify.out.exists && !do.verify.out.ok, invalid: do.verify.out.problem},
		{when: do.lander.out.exists && !do.lander.out.ok, invalid: do.lander.out.problem},
		{
			to: "reading"
			set: {
				root: here.main
				into: here.main_branch
				overruled: [if run.parent != _|_ for id in *input.overruled | [] {id}]
				v: verdicts.highest
				l: (_attempts & {#doc: do.lander.out}).highest
				failures: len([for b in verdicts.blocks if (b.fields.verdict & =~"^(?i)[*]*fail") != _|_ {b}])
			}
		},
	]
}

states: reading: rune.Reading & {
	doc: "Reads the task and the oracle, before every claim."
	#of: {root: _main, id: input.task, "settings": settings}
	#found: _
	let task = #found.vars.task
	let faults = [
		for fault in #found.task_faults {fault},
		if list.Contains(task.blocked_by, input.task) {"\(_files.task): the task is blocked by itself"},
		if len(task.acceptance) == 0 {"\(_files.task): no criterion is listed under an Acceptance heading"},
		for fault in #found.oracle_faults {fault},
	]
	next: [
		{when: len(faults) > 0 && vars.hash == "", invalid: faults[0]},
		{when: len(faults) > 0, to: "holding", set: {note: "\(faults[0]); put the file right.", after: []}},
		{
			to: "consulting"
			set: {for key, value in #found.vars {(key): value}, hash: #found.hash, halt: "", blocker: ""}
		},
	]
}
