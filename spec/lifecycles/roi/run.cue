package roi

import (
	"list"
	"strings"
)

states: "run": {
	instruct: [
		"The plans are oriented. Step `run_create` to pin their revisions and begin.",
		if len(_owed) > 1 || len(_owed) > 0 && len(_judged) > 0 {
			"To take only some, give plan_ids. These owe proof: \(strings.Join(_owed, ", "))."
		},
	]
	on: {
		run_create:      _create
		handoff_request: _askHandoff
		policy_relax:    _relax
	}
}

_create: {
	// Whether some plans may lack orientation.
	#early: *false | bool
	doc:    "Begin a run of the plans."
	data: {
		#Addressed

		// Default: all of them.
		plan_ids: [...string]
		plan_id?: string
		// ROI's executors. With either, the worker does the work.
		mode?: "local" | "agent"
	}
	let asked = list.Concat([data.plan_ids, [if data.plan_id != _|_ {data.plan_id}]])
	let ids = [for id in vars.order if len(asked) == 0 || list.Contains(asked, id) {id}]
	let others = [for id in vars.order if !list.Contains(ids, id) {id}]
	let passed = [for id in others if list.Contains(_judged, id) {id}]

	// A claim was about another run, unless the operator passed it and this run leaves it alone.
	// What the program proved, it proves again before any review.
	let lapsed = [
		for id in vars.order if !list.Contains(passed, id)
		if vars.progress[id].proof == "proved" && vars.progress[id].trust == "agent_claimed" {id},
	]
	let owed = list.Concat([_owed, lapsed])
	let number = vars.run_number + 1
	let fresh = {
		run_number: number
		run_status: "live"
		left_out:   others
		judged:     passed
		worked:     ""
		checkpoint: {}
		verdict: {}
		publication: {}
	}
	next: [
		{
			let unknown = [for id in asked if !list.Contains(vars.order, id) {id}]
			when: len(unknown) > 0
			deny: "there is no plan \(strings.Join(unknown, ", ")) to run; " +
				"the plans are: \(strings.Join(vars.order, ", "))"
		},
		if #early {
			let unready = [for id in ids if list.Contains(_unoriented, id) {id}]
			when: len(unready) > 0
			deny: "\(strings.Join(unready, ", ")) needs planning orientation: " +
				"step plan_revise, or run others with plan_ids"
		},
		{
			when: len(deny) > 0
			deny: [
				for id in ids for d in vars.plans[id].dependencies
				if list.Contains(others, d) && list.Contains(owed, d) {
					"\(id) depends on \(d), which owes proof: add it to plan_ids"
				},
			]
		},
		{
			to: "choosing"
			set: [
				for name, first in fresh {path: [name], value: first},
				for id in lapsed {path: ["progress", id, "proof"], value: "proved_in_earlier_run"},
			]
			say: [
				"run_id: run-\(number)",
				if number > 1 {"prior_run_id: \(_runID)"},
				"plan_revisions: \((_revisions & {#ids: ids}).out)",
			]
		},
	]
}

_revisions: {
	#ids: _
	out: strings.Join([for id in #ids {"\(id)@\(vars.progress[id].revision)"}], ", ")
}

_cancel: {
	doc:  "Cancel the live run. Plans, evidence and files stay."
	last: true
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
	doc:  "End the mission for good. Files stay."
	last: true
	next: [{to: "archived", set: _endLiveRun}]
}

states: archived: {
	final: true
	returns: {status: "archived", mission_id: run.id}
}
