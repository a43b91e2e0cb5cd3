package lifecycle

import (
	"list"
	"strings"
)

_stall: {
	doc:  "A dispatched unit has failed without a verdict."
	when: _openStates.dispatched != _|_
	data: {unit!: string, error!: string & !=""}
	next: [{to: "stalling", set: event: data}]
}

states: stalling: next: [
	_knownUnit,
	_legalMove & {#from: ["dispatched"]},
	{to: "checking", set: (_stalled & {#unit: _id, #error: vars.event.error}).set},
]

_stalled: {
	#unit:  string
	#error: string
	set: [
		{path: ["units", #unit, "state"], value: "stalled"},
		{path: ["units", #unit, "last_error"], value: #error},
		{path: ["units", #unit, "stalls"], value: vars.units[#unit].stalls + 1},
	]
}

_retry: {
	doc:  "A stalled unit gets another attempt."
	when: len(vars.stalled) > 0
	data: unit!: string
	next: [{to: "retrying", set: event: data}]
}

states: retrying: {
	let paused = vars.blocked_on != ""
	let spent = "\(_id) has stalled \(_unit.stalls) times (\(_unit.last_error))"
	next: [
		_knownUnit,
		_legalMove & {#from: ["stalled"]},
		{
			when:   !paused && _unit.stalls >= settings.caps.attempts
			to:     "checking"
			refuse: "\(spent): ask the user, retry or skip it while the run is paused, then continue"
			set: blocked_on: spent
		},
		{to: "checking", set: [
			{path: ["units", _id, "state"], value: "pending"},
			{path: ["units", _id, "last_error"], value: ""},
		]},
	]
}

_skip: {
	doc:  "A stalled unit is given up, with the pending units that depend on it."
	when: len(vars.stalled) > 0
	data: unit!: string
	next: [{to: "skipping", set: event: data}]
}

states: skipping: {
	// To be turned down after an effect would hold the run here.
	do: graph: {effect: "graph.order", when: list.Contains(vars.stalled, _id), with: {nodes: _nodes, of: [_id]}}
	let skipped = [_id, for id in do.graph.out.dependents if vars.units[id].state == "pending" {id}]
	next: [
		_knownUnit,
		_legalMove & {#from: ["stalled"]},
		{
			to:  "checking"
			say: "Skipped: \(strings.Join(skipped, ", "))."
			set: [for id in skipped {path: ["units", id, "state"], value: "terminal-skip"}]
		},
	]
}

states: regrouping: {
	doc: "Finds the units that a stalled one holds up."
	do: graph: {effect: "graph.order", with: {nodes: _nodes, of: _stalledUnits}}
	next: [{to: "checking", set: {stalled: _stalledUnits, held: do.graph.out.dependents}}]
}

_stalledUnits: [for id, state in _open if state == "stalled" {id}]
_nodes: [for unit, u in vars.units {id: unit, needs: u.depends_on}]
