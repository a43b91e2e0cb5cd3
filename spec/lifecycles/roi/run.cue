package roi

import "strings"

states: "run": {
	instruct: "The plans are oriented. Step `run_create` to pin their revisions and begin."
	on: {
		run_create:   _create
		policy_relax: _relax
	}
}

_create: {
	doc: "Begin a run of all the plans."
	// A claim was about another run. What the program proved, it proves again before any review.
	let claimed = [for id in vars.order let p = vars.progress[id] if p.trust == "agent_claimed" if p.proof == "proved" {id}]
	let owed = [for id in vars.order let p = vars.progress[id] if p.proof != "proved" || p.trust == "agent_claimed" {id}]
	let number = vars.run_number + 1
	let begun = [
		for k, v in {run_number: number, run_status: "live", checkpoint: {}, verdict: {}, publication: {}, judged: []} {{path: [k], value: v}},
		for id in claimed {{path: ["progress", id, "proof"], value: "proved_in_earlier_run"}},
	]
	let report = strings.Join([
		"run_id: run-\(number)",
		if number > 1 {"prior_run_id: \(_runID)"},
		"plan_revisions: \(strings.Join([for id in vars.order {"\(id)@\(vars.progress[id].revision)"}], ", "))",
	], "\n")
	next: [
		{when: len(owed) > 0, to: "go", set: [for c in begun {c}, {path: ["unit"], value: owed[0]}], say: report},
		{to: "admitting", set: [for c in begun {c}, {path: ["scope"], value: vars.order}], say: report},
	]
}

on: run_cancel: {
	doc: "Cancel the live run. Plans, evidence and files stay."
	do: tree: _look & {when: _open}
	next: [
		{when: vars.run_status != "live", say: "noop: no run is live"},
		{when: len(_unoriented) > 0, to: "outline", set: _endLiveRun, say: "cancelled_run_id: \(_runID)"},
		{
			to: "cancelled"
			set: [
				if _open for c in (_settle & {#seen: do.tree.out}).out {c},
				for c in _close {c},
				for c in _endLiveRun {c},
			]
			say: "cancelled_run_id: \(_runID)"
		},
	]
}

states: cancelled: {
	may_stop: true
	instruct: "\(_runID) is cancelled; its evidence is kept. If the mission is to go on, step `run_create`."
	on: {
		run_create: _create
		run_resume: _resumeEnded
	}
}

_resumeEnded: {
	doc: "Does nothing, since the run has ended."
	next: [{say: "noop: \(_runID) is \(vars.run_status)"}]
}

states: blocked: {
	may_stop: true
	instruct: "\(_runID) is blocked: \(vars.feedback)\nTell the operator. Once that is put right, step `run_resume`."
	on: run_resume: next: [{to: "planned", set: [{path: ["feedback"], value: ""}, for c in _close {c}]}]
}

on: mission_archive: {
	doc: "End the mission for good. Files stay."
	next: [{to: "archived", set: _endLiveRun}]
}

states: archived: {
	final: true
	returns: {status: "archived", mission_id: run.id}
}
