package roi

import (
	"list"
	"strings"
)

_askPartial: {
	doc: "Ask for the operator's verdict on some proved plans: a partial checkpoint."
	data: scope_plan_ids!: [string, ...string]
	next: [
		{
			let proved = [for id in _inRun if vars.progress[id].proof == "proved" {id}]
			let unproved = [for id in data.scope_plan_ids if !list.Contains(proved, id) {id}]
			when: len(unproved) > 0
			deny: "\(strings.Join(unproved, ", ")) is not proved in \(_runID); name only plans that are"
		},
		{to: "admitting", set: scope: (_union & {#of: [data.scope_plan_ids]}).out},
	]
}

// The plans that have been passed, and whose proof still stands.
_judged: [for id in vars.judged if vars.progress[id].proof == "proved" {id}]

_askHandoff: {
	doc: "Ask the operator to hand off the plans that have passed."
	next: [
		{
			when: len(_judged) == 0
			deny: "a handoff needs a partial checkpoint that passed; ask for one with verify_evaluate"
		},
		{to: "handoff_gate"},
	]
}

states: handoff_gate: {
	gate: {
		ask: "Record a handoff of \(strings.Join(_judged, ", "))? " +
			"The mission still needs its full pass and publication."
		bind:   _look
		data:   #Marker
		reject: "planned"
		on:     _decideFirst
	}
	do: artifacts: _statRefs & {#refs: gate.data.artifact_refs}
	let absent = _absent & {#stat: do.artifacts.out}
	next: [
		_leaveOnDrift & {
			#seen:  gate.bind.out
			to:     "drifted"
			refuse: "nothing is handed off from a tree that has drifted"
		},
		{when: absent.any, to: "handoff_gate", refuse: absent.text},
		{to: "planned", set: handoffs: list.Concat([vars.handoffs, [{gate.data, plan_ids: _judged}]])},
	]
}
