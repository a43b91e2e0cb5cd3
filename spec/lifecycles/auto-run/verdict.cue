package lifecycle

import (
	"list"
	"strings"
)

// The states in which a unit takes a verdict.
_judged: ["dispatched", "stalled", "verdict-returned"]

_verdict: {
	doc: "A unit's review is in. Its findings replace the earlier ones."
	when: len([for u in vars.units if list.Contains(_judged, u.state) {true}]) > 0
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
	next: [{to: "judging", set: event: data}]
}

states: judging: {
	let severities = [for s, _ in settings.severities {s}]
	let unrated = [for f in vars.event.findings if !list.Contains(severities, f.severity) {f.severity}]
	let found = [for f in vars.event.findings {
		unit:     _id
		severity: settings.severities[f.severity]
		for key, value in f if key != "severity" {(key): value}
	}]
	let gating = len([for f in found if list.Contains(_adapter.gating, f.severity) {f}])
	let recorded = [
		{path: ["units", _id, "state"], value: "verdict-returned"},
		{path: ["units", _id, "findings"], value: found},
		{path: ["units", _id, "gating"], value: gating},
		if gating > 0 {path: ["units", _id, "rounds"], value: _unit.rounds + 1},
	]

	// Each phase that this verdict blames, if enough roles do so in all the findings that now stand.
	let standing = list.Concat([found, [for f in _findings if f.unit != _id {f}]])
	let blamed = [
		for f in found if f.blames != _|_
		let roles = {
			for other in standing if (*other.blames | "") == f.blames && other.role != _|_ {
				(strings.ToLower(strings.TrimSpace(other.role))): true
			}
		}
		if len(roles) >= settings.blame_roles {
			"\(len(roles)) reviewer roles blame the \(f.blames) phase, to which a run never goes back"
		},
	]
	let capped = "\(_id) still has gating findings after \(_unit.rounds+1) reviews"
	next: [
		_knownUnit,
		{
			when:    len(unrated) > 0
			invalid: "there is no severity \"\(strings.Join(unrated, ", "))\": " +
				"the severities are \(strings.Join(severities, ", "))"
		},
		_legalMove & {#from: _judged},
		{
			when: vars.event.attempt != _unit.attempt
			deny: "\(_id) is on attempt \(_unit.attempt), not \(vars.event.attempt): only that attempt's verdict counts"
		},
		{
			when: len(blamed) > 0
			to:   "checking"
			set: list.Concat([recorded, [{path: ["blocked_on"], value: blamed[0]}]])
		},
		{
			when: gating > 0 && mod(_unit.rounds+1, settings.caps.fix_rounds) == 0
			to:   "checking"
			set: list.Concat([recorded, [{path: ["blocked_on"], value: capped}]])
		},
		{to: "checking", set: recorded},
	]
}
