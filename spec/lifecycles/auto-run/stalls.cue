package lifecycle

import (
	"list"
	"strings"
)

_stall: {
	doc: "A dispatched unit has failed without a verdict."
	data: {unit!: string, error!: string & !=""}
	next: [
		_knownUnit & {#id: data.unit},
		_legalMove & {#id: data.unit, #from: ["dispatched"]},
		{to: "checking", set: (_stalled & {#unit: data.unit, #error: data.error}).set},
	]
}

_stalled: {
	#unit:  string
	#error: string
	set: (_change & {#id: #unit, #to: {state: "stalled", last_error: #error, stalls: vars.units[#unit].stalls + 1}}).set
}

_retry: {
	#capped: bool
	doc:     "A stalled unit gets another attempt."
	data: unit!: string
	let u = vars.units[data.unit]
	let spent = "\(data.unit) has stalled \(u.stalls) times (\(u.last_error))"
	next: [
		_knownUnit & {#id: data.unit},
		_legalMove & {#id: data.unit, #from: ["stalled"]},
		if #capped {
			when:   u.stalls >= settings.caps.attempts
			to:     "checking"
			refuse: "\(spent): ask the user, retry or skip it while the run is paused, then continue"
			set: blocked_on: spent
		},
		{to: "checking", set: (_change & {#id: data.unit, #to: {state: "pending", last_error: ""}}).set},
	]
}

_skip: {
	doc: "A stalled unit is given up, with the pending units that depend on it."
	data: unit!: string
	do: graph: {effect: "graph.order", when: list.Contains(vars.stalled, data.unit), with: {nodes: _nodes, of: [data.unit]}}
	let skipped = [data.unit, for id in do.graph.out.dependents if vars.units[id].state == "pending" {id}]
	next: [
		_knownUnit & {#id: data.unit},
		_legalMove & {#id: data.unit, #from: ["stalled"]},
		{
			to:  "checking"
			say: "Skipped: \(strings.Join(skipped, ", "))."
			set: list.Concat([for id in skipped {(_change & {#id: id, #to: state: "terminal-skip"}).set}])
		},
	]
}

states: regrouping: {
	doc: "Finds the units that a stalled one holds up."
	do: graph: {effect: "graph.order", with: {nodes: _nodes, of: _stalledUnits}}
	next: [{to: "checking", set: {stalled: _stalledUnits, held: do.graph.out.dependents}}]
}

_stalledUnits: [for id, state in _open if state == "stalled" {id}]
