package lifecycle

import (
	"list"
	"strings"
)

states: entering: {
	doc: "Begins the work, once there are units and, if that was asked for, a person has seen them."
	let unlisted = len(vars.units) == 0
	next: [
		{when: unlisted && list.Contains(_recipe.phases, "plan"), to: "listing", set: phase: "plan"},
		{when: unlisted, to: "listing", set: phase: "work"},
		{when: input.review_plan, to: "seam", set: {_halt, phase: "seam"}},
		{to: "working", set: phase: "work"},
	]
}

states: listing: {
	instruct: [
		"List the units of work in \(vars.plan), and what each depends on: units=api units=ui depends_on.ui=api.",
		if vars.feedback != "" {"It was rejected: \(vars.feedback)."},
		_walls,
	]
	on: units: {
		doc: "These are the plan's units."
		data: {
			units: [...string]
			depends_on: [string]: [...string]
		}
		let listed = _unitList & {#ids: data.units, #needs: data.depends_on}
		do: {
			stat: _statPlan
			graph: {effect: "graph.order", with: nodes: listed.nodes}
		}
		next: [
			_needsPlan & {#stat: do.stat.out},
			{
				when: len(data.units) == 0
				deny: "work cannot begin without units: give units=ID for each, or pause if \(vars.plan) has none"
			},
			{when: len(listed.problems) > 0, invalid: listed.problems},
			{when: do.graph.out.problem != "", invalid: do.graph.out.problem},
			{to: "entering", set: {_clock, units: listed.units}},
		]
	}
	on: pause: _pause & {#to: "list_paused"}
}

states: seam: {
	gate: {
		ask: [
			"Begin the work of \(vars.plan)?",
			for id, u in vars.units {
				if len(u.depends_on) == 0 {"  \(id)"}
				if len(u.depends_on) > 0 {"  \(id), after \(strings.Join(u.depends_on, ", "))"}
			},
		]
		bind: _statPlan

		// The first release has this event here, so it is withheld and not turned off.
		on: continue: {when: false, next: [{deny: "a person must decide here"}]}
		reject: {
			data: reason: *"" | string
			let back = {
				phase:     "plan"
				step:      "plan"
				gaps_open: null
				units:     _fixedUnits.units
				feedback:  data.reason
				beat:      run.unix
			}
			next: [
				{when: list.Contains(_recipe.phases, "plan"), to: "planning", set: back},
				{to: "entering", set: back},
			]
		}
	}
	next: [{to: "working", set: {phase: "work", beat: run.unix}}]
}
