package lifecycle

import (
	"list"
	paths "path"
	"strings"
)

states: brainstorming: {
	instruct: "\(_adapter.ops.brainstorm) \(vars.source), and write the requirements to a document.\n\(_walls)"
	on: brainstorm: {
		doc: "The requirements are written."
		// From the top of the checkout.
		data: requirements_doc!: string & !=""
		do: file: {effect: "file.stat", with: {dir: vars.root, "paths": [data.requirements_doc]}}
		let fault = (_unusable & {#file: do.file.out.files[0]}).why
		let found = {_clock, requirements_doc: data.requirements_doc}
		next: [
			{when: fault != "", deny: "\(data.requirements_doc) \(fault): write the requirements there, then step brainstorm again"},
			{when: list.Contains(_recipe.phases, "plan"), to: "planning", set: {found, phase: "plan"}},
			{to: "entering", set: found},
		]
	}
	on: pause: _pause & {#to: "brainstorm_paused"}
}

states: planning: {
	let subject = [if vars.requirements_doc != "" && vars.feedback == "" {vars.requirements_doc}, vars.plan][0]
	instruct: "\(_adapter.ops.plan) \(subject).\(_feedback) If the plan is not \(vars.plan), give its path.\n\(_walls)"
	on: plan: {
		doc: "The plan is written."
		// From the top of the checkout.
		data: path?: string
		let given = *data.path | vars.plan
		do: {
			file: {effect: "file.stat", with: {dir: vars.root, "paths": [given]}}
			claim: {effect: "claim.take", when: fault == "" && written.plan != vars.plan, with: pool: "auto plan \(written.plan)"}
		}
		let fault = (_unusable & {#file: do.file.out.files[0]}).why
		let written = {_clock, plan: paths.Rel(vars.root, paths.Resolve(vars.root, given, "unix"), "unix")}
		next: [
			{when: fault != "", deny: "\(given) \(fault): write the plan there, then step plan again"},
			{
				when: !(*do.claim.out.granted | true)
				deny: "\(written.plan) already has a live run, \(do.claim.out.blockers[0]): write the plan to another path"
			},
			{when: _adapter.deepen, to: "deepening", set: {written, step: "deepen"}},
			{to: "reviewing", set: {written, step: "review_plan"}},
		]
	}
	on: pause: _pause & {#to: "plan_paused"}
}

states: deepening: {
	instruct: "\(*_adapter.ops.deepen | "Deepen") \(vars.plan), closing every known gap.\n\(_walls)"
	on: deepen: {
		doc: "The plan is deepened."
		do: file: _statPlan
		next: [_needsPlan & {#file: do.file.out.files[0]}, {to: "reviewing", set: {_clock, step: "review_plan"}}]
	}
	on: pause: _pause & {#to: "plan_paused"}
}

states: reviewing: {
	instruct: "\(_adapter.ops.review_plan) \(vars.plan). Count the open gaps on their merits, not to end the loop: only gaps_open=0 does.\n\(_walls)"
	on: review_plan: {
		doc: "The plan is reviewed."
		data: gaps_open: *null | int & >=0
		do: file:        _statPlan
		let reviewed = {gaps_open: data.gaps_open, reviews: vars.reviews + 1}
		let again = {reviewed, step: [if _adapter.deepen {"deepen"}, "review_plan"][0]}
		let open = [if data.gaps_open == null {"gaps_open was not given, so the plan loop goes on"}, ""][0]
		let cap = [
			if mod(vars.reviews+1, settings.caps.plan_rounds) == 0 {"the plan still has gaps after \(vars.reviews+1) reviews"},
			if _clock.elapsed >= vars.allowed {_timeUp},
			"",
		][0]
		next: [
			_needsPlan & {#file: do.file.out.files[0]},
			{when: data.gaps_open == 0, to: "entering", set: {_clock, reviewed, feedback: ""}},
			{when: cap != "", to: "plan_paused", set: {_halt, again, blocked_on: cap}},
			{when: _adapter.deepen, to: "deepening", set: {_clock, again}, say: open},
			{set: {_clock, again}, say: open},
		]
	}
	on: pause: _pause & {#to: "plan_paused"}
}

states: listing: {
	instruct: "List the units of work in \(vars.plan), and what each depends on: units=api units=ui depends_on.ui=api.\(_feedback)\n\(_walls)"
	on: units: {
		doc: "These are the plan's units."
		data: {
			units: [...string]
			depends_on: [string]: [...string]
		}
		do: {
			file: _statPlan
			graph: {effect: "graph.order", with: nodes: listed.nodes}
		}
		let listed = _unitList & {#ids: data.units, #needs: data.depends_on}
		next: [
			_needsPlan & {#file: do.file.out.files[0]},
			{when: len(data.units) == 0, deny: "work cannot begin without units: give units=ID for each, or pause if \(vars.plan) has none"},
			{when: len(listed.problems) > 0, invalid: strings.Join(listed.problems, "\n")},
			{when: do.graph.out.problem != "", invalid: do.graph.out.problem},
			{to: "entering", set: {_clock, units: listed.units}},
		]
	}
	on: pause: _pause & {#to: "list_paused"}
}

states: entering: next: [
	{when: len(vars.units) == 0, to: "listing", set: phase: [if list.Contains(_recipe.phases, "plan") {"plan"}, "work"][0]},
	{when: input.review_plan, to: "seam", set: {_halt, phase: "seam"}},
	{to: "working", set: phase: "work"},
]

states: seam: {
	gate: {
		ask:  "Begin the work of \(vars.plan)?\n\(_unitLines)"
		bind: _statPlan
		reject: {
			data: reason: *"" | string
			let back = {phase: "plan", step: "plan", gaps_open: null, units: _recipeList.units, feedback: data.reason, beat: run.unix}
			next: [
				{when: list.Contains(_recipe.phases, "plan"), to: "planning", set: back},
				{to: "entering", set: back},
			]
		}
	}
	next: [{to: "working", set: {phase: "work", beat: run.unix}}]
}

_feedback: [if vars.feedback != "" {" It was rejected: \(vars.feedback)."}, ""][0]

_needsPlan: {
	#file: _
	let file = #file
	let fault = (_unusable & {#file: file}).why
	when: fault != ""
	deny: "\(vars.plan) \(fault): restore the plan and step again"
}
