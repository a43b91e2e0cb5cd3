package roi

import (
	"list"
	"strings"
)

// The plans in scope that the program proved on another tree or in another run. Later work may have broken them.
_dated: [
	for id in vars.scope if vars.progress[id].trust == "mcp_verified"
	if vars.work[id].tree != vars.tree || vars.work[id].run_number != vars.run_number {id},
]

states: admitting: {
	do: tree: _look
	next: [
		_leaveOnDrift & {#seen: do.tree.out, to: "drifted"},
		{when: len(_dated) > 0, to: "reproving", set: oracles: (_oraclesOf & {#ids: _dated}).out},
		{to: "spec_review", set: feedback: ""},
	]
}

states: reproving: _runTargets & {#self: "reproving", #done: "reproved", #failed: "choosing", #ids: _dated}

states: reproved: next: [{
	to: "spec_review"
	set: [
		for id in _dated {path: ["work", id, "tree"], value: vars.tree},
		for id in _dated {path: ["work", id, "run_number"], value: vars.run_number},
		{path: ["feedback"], value: ""},
	]
}]

states: spec_review: _review & {
	#type:     "spec_review"
	#question: "Review the changes against the brief and the plans: is all of it done, and nothing else?"
	#then:     "quality_review"
}

states: quality_review: _review & {
	#type:     "quality_review"
	#question: "Review the changes for defects, missing tests and needless complexity."
	#then:     "verify_gate"
}

_review: {
	#type:     string
	#question: string
	#then:     string
	let todo = [
		"\(#question) `\(_diffCommand)` shows them; change no file.",
		"Step `evidence_record result=pass notes=…`, or `result=reopen` with the plan_ids to redo.",
		"Give no pass if the targets cannot falsify the success criteria.",
	]
	brief: [for line in todo {line}, "`machine status \(run.id)` has the brief and the plans."]
	instruct: [
		_briefText,
		for id in vars.scope for line in [
			(_planText & {#plan: vars.plans[id]}).out,
			if len(vars.work[id].paths) > 0 {"  changed: \(strings.Join(vars.work[id].paths, ", "))"},
		] {line},
		for line in todo {line},
	]
	scope: {dir: vars.root, write: []}
	on: evidence_record: {
		doc: "Record the review."
		data: {
			result!: "pass" | "reopen"
			notes!:  #Text
			plan_ids: [...string]
			type?: #type
		}
		do: tree: _look
		next: [
			_refuseDrift & {#seen: do.tree.out},
			{when: data.result == "pass", to: #then, set: [{path: ["reviews", #type], value: data.notes}]},
			_refuseUnlessAmong & {#ids: data.plan_ids, #among: vars.scope},
			{
				to: "choosing"
				set: (_sendBack & {#ids: data.plan_ids, #proof: "reopened", #feedback: "\(#type): \(data.notes)"}).out
			},
		]
	}
}

_diffCommand: "git diff \(strings.SliceRunes(vars.base, 0, 12)) \(strings.SliceRunes(vars.tree, 0, 12))"

_reopen: {
	doc: "Withdraw the proof of some plans, to work on them again."
	data: {plan_ids!: [...string], notes!: #Text}
	next: [
		_refuseUnlessAmong & {#ids: data.plan_ids, #among: _inRun},
		{to: "planned", set: (_sendBack & {#ids: data.plan_ids, #proof: "reopened", #feedback: data.notes}).out},
	]
}

// A branch that turns a reopening down unless #ids names one or more plans, all from #among.
_refuseUnlessAmong: {
	#ids:   _
	#among: _
	when: len(#ids) == 0 || len([for id in #ids if !list.Contains(#among, id) {id}]) > 0
	deny: "give plan_ids to reopen, from: \(strings.Join(#among, ", "))"
}
