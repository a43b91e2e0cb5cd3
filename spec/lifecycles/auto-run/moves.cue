package lifecycle

import (
	"list"
	"strings"
)

// An event about a unit only keeps its data, and a state of its own makes the move or turns it down.
// So the states that take the event share those branches, and a step compiles just the move that it makes.

_id:   vars.event.unit
_unit: vars.units[_id]

// The first two branches of every move: the unit exists, and is in a state to make it.
_knownUnit: {
	let known = _brief & {#of: [for id, _ in vars.units {id}]}
	when:    _unit == _|_
	invalid: "there is no unit \"\(_id)\": the units are \(known.text)"
}
_legalMove: {
	#from: [...string]
	let advice = {
		pending:    "dispatch it first"
		dispatched: "send its verdict, or stall it"
		if _unit.gating > 0 {"verdict-returned": "fix its findings, then step fixed"}
		if _unit.gating == 0 {"verdict-returned": "it is finished unless a new verdict reopens it"}
		fixed:           "dispatch it for another review"
		stalled:         "retry or skip it"
		"terminal-skip": "it stays so; go on with the other units"
	}
	when: !list.Contains(#from, _unit.state)
	deny: "\(_id) is \(_unit.state): \(advice[_unit.state])"
}

_dispatch: {
	doc:  "Work on a ready unit begins."
	when: len(_ready) > 0
	data: unit!: string
	next: [{to: "dispatching", set: event: data}]
}

states: dispatching: {
	let waits = [for d in _unit.depends_on if _open[d] != _|_ {d}]
	next: [
		_knownUnit,
		_legalMove & {#from: ["pending", "fixed"]},
		{when: len(waits) > 0, deny: "\(_id) is not ready: finish \(strings.Join(waits, ", ")) first"},
		{
			when: list.Contains(vars.held, _id)
			deny: "\(_id) is not ready: retry or skip the stalled unit that it depends on"
		},
		{when: _competing, to: "branching"},
		_dispatched,
	]
}

_dispatched: {
	#also: [...]
	let op = [if _unit.state == "fixed" || _recipe.op == "review" {"review"}, "do_unit"][0]
	to:  "checking"
	say: "\(_adapter.ops[op]) \(_id), then step verdict unit=\(_id) attempt=\(_unit.attempt+1)."
	set: [
		{path: ["units", _id, "state"], value: "dispatched"},
		{path: ["units", _id, "attempt"], value: _unit.attempt + 1},
		{path: ["units", _id, "due"], value: run.unix + settings.stall_seconds},
		for change in #also {change},
	]
}

_fixed: {
	doc:  "A unit's gating findings are fixed. They stand until another review."
	when: _openStates["verdict-returned"] != _|_
	data: unit!: string
	next: [{to: "fixing", set: event: data}]
}

states: fixing: next: [
	_knownUnit,
	_legalMove & {#from: [if _unit.gating > 0 {"verdict-returned"}]},
	{to: "checking", set: [{path: ["units", _id, "state"], value: "fixed"}]},
]
