package roi

import "strings"

// The plans in scope that the program proved on another tree or in another run. Later work may have broken them.
_dated: [for id in vars.scope if vars.progress[id].trust == "mcp_verified"
	let w = vars.work[id] if w.tree != vars.tree || w.run_number != vars.run_number {id}]

states: admitting: {
	do: tree: _look
	next: [
		_leaveOnDrift & {#seen: do.tree.out, to: "drifted"},
		{when: len(_dated) > 0, to: "reproving", set: oracles: (_oraclesOf & {#ids: _dated}).out},
		{to: "spec_review", set: feedback: ""},
	]
}

states: reproving: _oracle & {#self: "reproving", #done: "reproved", #failed: "choosing", #ids: _dated}

states: reproved: next: [{
	to: "spec_review"
	set: [
		for id in _dated for k, v in {tree: vars.tree, run_number: vars.run_number} {{path: ["work", id, k], value: v}},
		{path: ["feedback"], value: ""},
	]
}]

_askPartial: {
	doc: "Ask for the operator's verdict on some proved plans: a partial checkpoint."
	data: scope_plan_ids!: [string, ...string]
	let proved = (_lacking & {#of: vars.order, #in: _owed}).out
	let unproved = (_lacking & {#of: data.scope_plan_ids, #in: proved}).out
	next: [
		{when: len(unproved) > 0, deny: "\(strings.Join(unproved, ", ")) is not proved in \(_runID); name only plans that are"},
		{to: "admitting", set: scope: (_union & {#of: [data.scope_plan_ids]}).out},
	]
}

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
	instruct: strings.Join([
		_briefText,
		for id in vars.scope for line in [
			(_planText & {#plan: vars.plans[id]}).out,
			if len(vars.work[id].paths) > 0 {"  changed: \(strings.Join(vars.work[id].paths, ", "))"},
		] {line},
		"\(#question) `\(_diffCommand)` shows them; change no file.",
		"Step `evidence_record result=pass notes=…`, or `result=reopen` with the plan_ids to redo.",
		"Give no pass if the targets cannot falsify the success criteria.",
	], "\n")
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
		let reopening = _reopening & {#ids: data.plan_ids, #among: vars.scope, #notes: "\(#type): \(data.notes)"}
		next: [
			_refuseDrift & {#seen: do.tree.out},
			{when: data.result == "pass", to: #then, set: [{path: ["reviews", #type], value: data.notes}]},
			{when: reopening.unclear, deny: reopening.fault},
			{to: "choosing", set: reopening.changes},
		]
	}
}

_diffCommand: "git diff \(strings.SliceRunes(vars.base, 0, 12)) \(strings.SliceRunes(vars.tree, 0, 12))"

// Sending the plans #ids, which must be some of #among, back to go.
_reopening: {
	#ids:   _
	#among: _
	#notes: string
	unclear: len(#ids) == 0 || len((_lacking & {#of: #ids, #in: #among}).out) > 0
	fault: "give plan_ids to reopen, from: \(strings.Join(#among, ", "))"
	let ids = #ids
	changes: [for c in (_owe & {#ids: ids, #why: "reopened"}).out {c}, {path: ["feedback"], value: #notes}]
}

_reopen: {
	doc: "Withdraw the proof of some plans, to work on them again."
	data: {plan_ids!: [...string], notes!: #Text}
	let reopening = _reopening & {#ids: data.plan_ids, #among: vars.order, #notes: data.notes}
	next: [
		{when: reopening.unclear, deny: reopening.fault},
		{to: "planned", set: reopening.changes},
	]
}
