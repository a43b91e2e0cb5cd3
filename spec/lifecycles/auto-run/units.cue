package lifecycle

import (
	"list"
	"strings"
)

_newUnit: {
	// pending, dispatched, verdict-returned, fixed, stalled or terminal-skip
	state: "pending"
	depends_on: [...string]
	attempt: 0
	// When the attempt stalls, in Unix seconds.
	due: 0
	// Those of the last verdict, and how many of them gate.
	findings: []
	gating: 0
	// Gating verdicts and stalls so far, for the caps.
	rounds:     0
	stalls:     0
	last_error: ""
}

// Units as a recipe or a worker lists them.
_unitList: {
	#ids: [...string]
	#needs: {...}
	nodes: [for unit in #ids {id: unit, needs: *#needs[unit] | []}]
	units: {for n in nodes {(n.id): _newUnit & {depends_on: n.needs}}}
	problems: [
		for id in #ids if id !~ "^[A-Za-z0-9][A-Za-z0-9_-]*$" {
			"\"\(id)\" cannot be a unit's id: use letters, digits, - and _"
		},
		for id, _ in #needs if !list.Contains(#ids, id) {"depends_on names \(id), which is not among the units"},
	]
}

// The state of each unit that is not terminal. A fixed one is among them until a verdict clears it.
_open: {
	for id, u in vars.units
	if u.state != "terminal-skip" && (u.state != "verdict-returned" || u.gating > 0) {(id): u.state}
}

// The units that wait for an open one, or are held behind a stall.
_behind: {
	for id, u in vars.units for d in u.depends_on if _open[d] != _|_ {(id): true}
	for id in vars.held {(id): true}
}

_ready: [
	if vars.phase == "work" for id, state in _open if state == "pending" || state == "fixed"
	if _behind[id] == _|_ {id},
]

// The states that the open units are in.
_openStates: {for state in _open {(state): true}}

// A skipped unit's findings are reported at the end, but never counted.
_findings: [for u in vars.units if u.state != "terminal-skip" for f in u.findings {f}]

_predicate: {
	let early = vars.phase == "plan" || vars.phase == "seam"
	met: !iteration_pending && [if early {vars.gaps_open == 0}, all_units_terminal][0]
	blockers: len([for f in _findings if f.severity == "blocker" {f}])
	majors: len([for f in _findings if f.severity == "major" {f}])
	minors: len([for f in _findings if f.severity == "minor" {f}])
	gaps_open:          vars.gaps_open
	all_units_terminal: len(vars.units) > 0 && len(_open) == 0
	iteration_pending:  vars.undecided == "plan" || vars.undecided == "work" && !early
}

// A list on one line, however long it is.
_brief: {
	#of: [...string]
	let first = strings.Join(list.Take(#of, 10), ", ")
	text: strings.Join([first, if len(#of) > 10 {"and \(len(#of)-10) more"}], " ")
}
