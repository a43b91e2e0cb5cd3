package lifecycle

import (
	"list"
	"strings"
)

states: working: {
	instruct: strings.Join([
		if len(_ready) > 0 {"Ready: \((_brief & {#of: _ready}).text). Dispatch as many as you can run at once."},
		for state, group in {
			dispatched: {label: "Dispatched", advice: "Send each verdict with its attempt, rating findings on their merits: findings.0.severity=P1 findings.0.note=… If a reviewer faults an earlier phase, add findings.0.role=… findings.0.blames=plan."}
			"verdict-returned": {label: "Reviewed", advice: "Fix the gating findings, then step fixed."}
			stalled: {label: "Stalled", advice: "Retry if another attempt can succeed, else skip."}
		}
		let ids = [for id, s in _open if s == state {id}]
		if len(ids) > 0 {strings.Join([
			"\(group.label): \((_brief & {#of: [for id in ids {"\(id) (attempt \(vars.units[id].attempt))"}]}).text). \(group.advice)",
			// A worker may be new to the run, so it is told what is wrong.
			for id in list.Take(ids, 10) let u = vars.units[id] for line in [
				if state == "stalled" {u.last_error},
				if state != "stalled" for f in u.findings if list.Contains(_adapter.gating, f.severity) {"\([if state == "dispatched" {"was "}, ""][0])\(f.severity): \(f.note)"},
			] {"  \(id): \(line)"},
		], "\n")
		},
		"The units are those of \(vars.plan).",
		if input.goal != "" {"The goal: \(input.goal)"},
		if input.port != 0 {"Serve on port \(input.port) only."},
		_walls,
	], "\n")
	on: {
		dispatch: _dispatch
		verdict:  _verdict
		fixed:    _fixed
		stall:    _stall
		retry: _retry & {#capped: true}
		skip: _skip
		tick: {doc: "Looks for stalled units and the time cap.", next: [{to: "checking"}]}
		pause: _pause & {#to: "work_paused"}
		continue: {doc: _takeover, next: [_ownedElsewhere, {to: "checking", set: _resumed}]}
	}
}

_dispatch: {
	doc: "Work on a ready unit begins."
	data: unit!: string
	let u = vars.units[data.unit]
	let waits = [for d in u.depends_on if _open[d] != _|_ {d}]
	let op = _adapter.ops[[if u.state == "fixed" {"review"}, _recipe.op][0]]
	next: [
		_knownUnit & {#id: data.unit},
		_legalMove & {#id: data.unit, #from: ["pending", "fixed"]},
		{when: len(waits) > 0, deny: "\(data.unit) is not ready: finish \(strings.Join(waits, ", ")) first"},
		{when: list.Contains(vars.held, data.unit), deny: "\(data.unit) is not ready: retry or skip the stalled unit that it depends on"},
		{
			to:  "checking"
			say: "\(op) \(data.unit), then step verdict unit=\(data.unit) attempt=\(u.attempt+1)."
			set: (_change & {#id: data.unit, #to: {state: "dispatched", attempt: u.attempt + 1, due: run.unix + settings.stall_seconds}}).set
		},
	]
}

_verdict: {
	doc: "A unit's review is in. Its findings replace the earlier ones."
	data: {
		unit!:    string
		attempt!: int
		findings: [...{
			severity!: string
			note!:     string & !=""
			// The reviewer's role, and the earlier phase that it holds to be the cause.
			role?:   string
			blames?: "plan" | "brainstorm"
		}]
	}
	let u = vars.units[data.unit]
	let unrated = [for f in data.findings if settings.severities[f.severity] == _|_ {f.severity}]
	let found = [for f in data.findings {
		unit: data.unit
		for k, v in f {(k): [if k == "severity" {settings.severities[v]}, v][0]}
	}]
	let gates = len([for f in found if list.Contains(_adapter.gating, f.severity) {f}])
	let round = u.rounds + list.Min([gates, 1])
	let blamed = [
		for f in found if f.blames != _|_
		let roles = {
			for g in list.Concat([found, [for g in _findings if g.unit != data.unit {g}]])
			if g.role != _|_ if g.blames != _|_ if g.blames == f.blames {(strings.ToLower(strings.TrimSpace(g.role))): true}
		}
		if len(roles) >= settings.blame_roles {"\(len(roles)) reviewer roles blame the \(f.blames) phase, to which a run never goes back"},
	]
	let stops = list.Concat([blamed, [
		if gates > 0 if mod(round, settings.caps.fix_rounds) == 0 {"\(data.unit) still has gating findings after \(round) reviews"},
	]])
	let changes = list.Concat([
		(_change & {#id: data.unit, #to: {state: "verdict-returned", findings: found, gating: gates, rounds: round}}).set,
		[if len(stops) > 0 {path: ["blocked_on"], value: stops[0]}],
	])
	next: [
		_knownUnit & {#id: data.unit},
		{
			when:    len(unrated) > 0
			invalid: "there is no severity \"\(strings.Join(unrated, ", "))\": the severities are \(strings.Join([for s, _ in settings.severities {s}], ", "))"
		},
		_legalMove & {#id: data.unit, #from: ["dispatched", "stalled", "verdict-returned"]},
		{when: data.attempt != u.attempt, deny: "\(data.unit) is on attempt \(u.attempt), not \(data.attempt): only that attempt's verdict counts"},
		{to: "checking", set: changes},
	]
}

_fixed: {
	doc: "A unit's gating findings are fixed. They stand until another review."
	data: unit!: string
	next: [
		_knownUnit & {#id: data.unit},
		_legalMove & {#id: data.unit, #from: [if vars.units[data.unit].gating > 0 {"verdict-returned"}]},
		{to: "checking", set: (_change & {#id: data.unit, #to: state: "fixed"}).set},
	]
}

states: checking: {
	doc: "Applies the exit predicate and the bounds after every move of a unit."
	let overdue = [for id, state in _open if state == "dispatched" if vars.units[id].due < run.unix {id}]
	next: [
		{
			when: len(overdue) > 0
			to:   "checking"
			set: list.Concat([for id in overdue {(_stalled & {#unit: id, #error: "no verdict within \(settings.stall_seconds) seconds"}).set}])
		},
		{when: strings.Join(_stalledUnits, " ") != strings.Join(vars.stalled, " "), to: "regrouping"},
		{when: vars.blocked_on != "", to: "work_paused", set: _halt},
		{when: len(_open) == 0 && input.goal != "", to: "attesting", set: _clock},
		{when: len(_open) == 0, to: "finishing"},
		{when: _clock.elapsed >= vars.allowed, to: "work_paused", set: {_halt, blocked_on: _timeUp}},
		{to: "working", set: _clock},
	]
}
