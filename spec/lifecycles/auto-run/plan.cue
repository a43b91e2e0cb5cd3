package lifecycle

import (
	"list"
	paths "path"
)

states: brainstorming: {
	instruct: ["\(_adapter.ops.brainstorm) \(vars.source), and write the requirements to a document.", _walls]
	on: brainstorm: {
		doc: "The requirements are written."
		// From the top of the checkout.
		data: requirements_doc!: string & !=""
		do: stat: {effect: "file.stat", with: {dir: vars.root, paths: [data.requirements_doc]}}

		let file = do.stat.out.files[0]
		let found = {_clock, requirements_doc: data.requirements_doc}
		next: [
			{
				when: file.kind != "file" || file.blank
				deny: "\(file.path) \(_flaw[file.kind]): write the requirements there, then step brainstorm again"
			},
			{when: list.Contains(_recipe.phases, "plan"), to: "planning", set: {found, phase: "plan"}},
			{to: "entering", set: found},
		]
	}
	on: pause: _pause & {#to: "brainstorm_paused"}
}

states: planning: {
	let subject = [
		if vars.requirements_doc != "" && vars.feedback == "" {vars.requirements_doc},
		if vars.rival != "" {vars.source},
		vars.plan,
	][0]
	let brief = *vars.briefs[vars.rival] | ""
	instruct: [
		if vars.rival == "" {"\(_adapter.ops.plan) \(subject). If the plan is not \(vars.plan), give its path."},
		if vars.rival != "" {
			"\(_adapter.ops.plan) \(subject). This is the rival plan \(vars.rival): write it to \(vars.plan), " +
			"and take another approach than any plan in that folder."
		},
		if brief != "" {"Its brief: \(brief)"},
		if vars.feedback != "" {"It was rejected: \(vars.feedback)."},
		_walls,
	]
	on: plan: {
		doc: "The plan is written."
		// From the top of the checkout.
		data: path?: string

		let given = *data.path | vars.plan
		let written = paths.Rel(vars.root, paths.Resolve(vars.root, given, "unix"), "unix")
		do: {
			stat: {
				effect: "file.stat"
				with: {dir: vars.root, "paths": [given]}
				let file = stat.out.files[0]
				then: [
					{
						when: vars.rival != "" && written != vars.plan
						deny: "a rival plan has its own place: move it to \(vars.plan), then step plan with no path"
					},
					{
						when: file.kind != "file" || file.blank
						deny: "\(given) \(_flaw[file.kind]): write the plan there, then step plan again"
					},
				]
			}
			claim: {
				effect: "claim.take"
				when:   written != vars.plan
				with: pool: "auto plan \(written)"
				then: [{
					when: !claim.out.granted
					deny: "\(written) already has a live run, \(claim.out.blockers[0]): write the plan to another path"
				}]
			}
		}
		next: [
			{when: _adapter.deepen, to: "deepening", set: {_clock, plan: written, step: "deepen"}},
			{to: "reviewing", set: {_clock, plan: written, step: "review_plan"}},
		]
	}
	on: pause: _pause & {#to: "plan_paused"}
}

states: deepening: {
	instruct: ["\(*_adapter.ops.deepen | "Deepen") \(vars.plan), closing every known gap.", _walls]
	on: deepen: {
		doc: "The plan is deepened."
		do: stat: _statPlan
		next: [
			_needsPlan & {#stat: do.stat.out},
			{to: "reviewing", set: {_clock, step: "review_plan"}},
		]
	}
	on: pause: _pause & {#to: "plan_paused"}
}

states: reviewing: {
	instruct: [
		"\(_adapter.ops.review_plan) \(vars.plan). " +
		"Count the open gaps on their merits, not to end the loop: only gaps_open=0 does.",
		_walls,
	]
	on: review_plan: {
		doc: "The plan is reviewed."
		data: gaps_open: *null | int & >=0
		do: stat:        _statPlan

		let reviewed = {gaps_open: data.gaps_open, reviews: vars.reviews + 1}
		let again = {reviewed, if _adapter.deepen {step: "deepen"}}
		let uncounted = [if data.gaps_open == null {"gaps_open was not given, so the plan loop goes on"}]
		let unwritten = [for i, id in vars.rival_plans if id == vars.rival {list.Drop(vars.rival_plans, i+1)}, []][0]
		next: [
			_needsPlan & {#stat: do.stat.out},
			{
				when: data.gaps_open == 0 && len(unwritten) > 0
				to:   "planning"
				set: {_clock, (_drafting & {#id: unwritten[0]}).set}
			},
			{when: data.gaps_open == 0 && vars.rival != "", to: "picking", set: {_clock, reviewed}},
			{when: data.gaps_open == 0, to: "entering", set: {_clock, reviewed, feedback: ""}},
			{
				when: mod(reviewed.reviews, settings.caps.plan_rounds) == 0
				to:   "plan_paused"
				set: {_halt, again, blocked_on: "the plan still has gaps after \(reviewed.reviews) reviews"}
			},
			{when: _elapsed >= vars.allowed, to: "plan_paused", set: {_halt, again, blocked_on: _timeUp}},
			{when: _adapter.deepen, to: "deepening", set: {_clock, again}, say: uncounted},
			{set: {_clock, again}, say: uncounted},
		]
	}
	on: pause: _pause & {#to: "plan_paused"}
}
