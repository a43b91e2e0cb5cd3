package lifecycle

import (
	"list"
	"strings"
)

states: working: {
	let dispatched = _group & {#state: "dispatched"}
	let reviewed = _group & {#state: "verdict-returned"}
	let stalled = _group & {#state: "stalled"}

	// A worker may be new to the run, so it is told what is wrong with each unit.
	instruct: [
		if len(_ready) > 0 {"Ready: \((_brief & {#of: _ready}).text). Dispatch as many as you can run at once."},
		if dispatched.names != "" {
			"Dispatched: \(dispatched.names). Send each verdict with its attempt, rating findings on their merits: " +
			"findings.0.severity=P1 findings.0.note=… " +
			"If a reviewer faults an earlier phase, add findings.0.role=… findings.0.blames=plan."
		},
		for f in dispatched.gating {"  \(f.unit): was \(f.severity): \(f.note)"},
		if reviewed.names != "" {"Reviewed: \(reviewed.names). Fix the gating findings, then step fixed."},
		for f in reviewed.gating {"  \(f.unit): \(f.severity): \(f.note)"},
		if stalled.names != "" {"Stalled: \(stalled.names). Retry if another attempt can succeed, else skip."},
		for id in stalled.first {"  \(id): \(vars.units[id].last_error)"},
		if !_competing {"The units are those of \(vars.plan)."},
		if _competing {
			"Each unit is a rival that builds all of \(vars.root)/\(vars.plan). " +
			"Its dispatch makes the worktree \(_buildFolder)UNIT: build and commit it there, and nowhere else."
		},
		for id, brief in vars.briefs if brief != "" && _open[id] != _|_ {"  \(id): \(brief)"},
		if input.goal != "" {"The goal: \(input.goal)"},
		if input.port != 0 {"Serve on port \(input.port) only."},
		_walls,
	]
	on: {
		dispatch: _dispatch
		fixed:    _fixed
		retry:    _retry
		skip:     _skip
		verdict:  _verdict
		stall:    _stall
		tick: {doc: "Looks for stalled units and the time cap.", last: true, next: "checking"}
		pause: _pause & {#to: "work_paused"}
		continue: {doc: _takeover, last: true, next: [_ownedElsewhere, {to: "checking", set: _resumed}]}
		pulse: {doc: "Another name for tick.", last: true, next: "checking"}
	}
}

// The open units in one state: their names on a line, the first ten, and the findings that gate those.
_group: {
	#state: string
	let ids = [for id, state in _open if state == #state {id}]
	names: (_brief & {#of: [for id in ids {"\(id) (attempt \(vars.units[id].attempt))"}]}).text
	first: list.Take(ids, 10)
	gating: [for id in first for f in vars.units[id].findings if list.Contains(_adapter.gating, f.severity) {f}]
}

states: checking: {
	doc: "Applies the exit predicate and the bounds after every move of a unit."
	let overdue = [for id, state in _open if state == "dispatched" if vars.units[id].due < run.unix {id}]
	let silence = "no verdict within \(settings.stall_seconds) seconds"
	next: [
		{
			when: len(overdue) > 0
			to:   "checking"
			set: list.Concat([for id in overdue {(_stalled & {#unit: id, #error: silence}).set}])
		},
		{when: strings.Join(_stalledUnits, " ") != strings.Join(vars.stalled, " "), to: "regrouping"},
		{when: vars.blocked_on != "", to: "work_paused", set: _halt},
		{when: len(_open) == 0 && vars.undecided == "work", to: "comparing", set: _clock},
		{when: len(_open) == 0 && input.goal != "", to: "attesting", set: _clock},
		{when: len(_open) == 0, to: "finishing"},
		{when: _elapsed >= vars.allowed, to: "work_paused", set: {_halt, blocked_on: _timeUp}},
		{to: "working", set: _clock},
	]
}
