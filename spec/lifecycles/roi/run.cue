package roi

import (
	"list"
	"strings"
)

states: "run": {
	instruct: "The plans are oriented. Step `run_create` to pin their revisions and begin."
	on: {
		run_create:   _create
		policy_relax: _relax
	}
}

_create: {
	doc: "Begin a run of all the plans."
	let number = vars.run_number + 1
	let fresh = {run_number: number, run_status: "live", checkpoint: {}, verdict: {}, publication: {}, judged: []}

	// A claim was about another run. What the program proved, it proves again before any review.
	let owed = [
		for id in vars.order
		if vars.progress[id].proof != "proved" || vars.progress[id].trust == "agent_claimed" {id},
	]
	let pinned = [for id in vars.order {"\(id)@\(vars.progress[id].revision)"}]
	let report = [
		"run_id: run-\(number)",
		if number > 1 {"prior_run_id: \(_runID)"},
		"plan_revisions: \(strings.Join(pinned, ", "))",
	]
	next: [
		{
			when: len(owed) > 0
			to:   "go"
			set: [
				for name, first in fresh {path: [name], value: first},
				for id in owed if vars.progress[id].proof == "proved" {
					{path: ["progress", id, "proof"], value: "proved_in_earlier_run"}
				},
				{path: ["unit"], value: owed[0]},
			]
			say: report
		},
		{to: "admitting", set: {fresh, scope: vars.order}, say: report},
	]
}

_cancel: {
	doc: "Cancel the live run. Plans, evidence and files stay."
	do: tree: _look & {when: _open}
	next: [
		{when: vars.run_status != "live", say: "noop: no run is live"},
		{when: len(_unoriented) > 0, to: "outline", set: _endLiveRun, say: "cancelled_run_id: \(_runID)"},
		{
			to: "cancelled"
			set: list.Concat([if _open {(_settle & {#seen: do.tree.out}).out}, _close, _endLiveRun])
			say: "cancelled_run_id: \(_runID)"
		},
	]
}

// A run pins the revisions of its plans, so storing one ends it too.
_endLiveRun: [if vars.run_status == "live" {path: ["run_status"], value: "cancelled"}]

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
	instruct: [
		"\(_runID) is blocked: \(vars.feedback)",
		"Tell the operator. Once that is put right, step `run_resume`.",
	]
	on: run_resume: next: [{to: "planned", set: list.Concat([_close, [{path: ["feedback"], value: ""}]])}]
}

_archive: {
	doc: "End the mission for good. Files stay."
	next: [{to: "archived", set: _endLiveRun}]
}

states: archived: {
	final: true
	returns: {status: "archived", mission_id: run.id}
}
