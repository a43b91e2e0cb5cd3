package roi

import (
	"list"
	"strings"
)

states: outline: {
	let orientation = [
		"planning_orientation:",
		"  owner_seams: [{id: s1, owner: MODULE, seam: WHERE IT CHANGES, evidence_sources: [PATH]}]",
		"  proof_obligations: [{id: o1, obligation: WHAT THE TARGETS MUST SHOW}]",
	]
	let goodTarget = [
		"A good target is one shell line with one assertion. It fails now, and passes once its own plan is done.",
		"It tries behaviour, not that a file or word exists; it asks nothing, and hides no failure behind `||`.",
	]
	let toWrite = [
		"Split the work into plans. A good plan can be proved by itself: its actions are outcomes that can be seen,",
		"not edits, and its scope says what must stay true. It adds no layer where a seam that exists would do.",
		for line in goodTarget {line},
		"Give each success criterion a target, and let the last plan check what must hold across the whole project.",
		"Pipe YAML like this to `machine step \(run.id) plan_generate --data -`:",
		"  plans:",
		"  - name: NAME",
		"    actions: [OUTCOME]",
		"    verification_targets: [COMMAND]",
		"    dependencies: [] # ids, which are p1, p2… in order",
		for yaml in orientation {"    \(yaml)"},
		_shapeOf.plan_generate,
	]
	let plan = vars.plans[_unoriented[0]]
	let toOrient = [
		for line in goodTarget {line},
		if plan.planning_orientation != _|_ {
			"If its orientation still holds, step `plan_revise plan_id=\(plan.id) reaffirm=WHY`. If not:"
		},
		"Pipe YAML like this to `machine step \(run.id) plan_revise --data -`:",
		"  plan_id: \(plan.id)",
		if len(plan.verification_targets) == 0 {"  verification_targets: [COMMAND]"},
		if len((_sharedTargets & {#id: plan.id}).out) > 0 {
			"  verification_targets: [COMMAND] # only if one of its targets needs a later plan's work: list the others"
		},
		for yaml in orientation {"  \(yaml)"},
		_shapeOf.plan_revise,
		if _mayRunSome {"To begin with those that are oriented, step `run_create plan_ids=…`."},
	]
	let news = [
		for f in vars.findings {"Found: \(f)"},
		for w in vars.warnings {"Warning: \(w)"},
		for line in _capabilityText {line},
		if len(_unoriented) > 0 {"Plans that need planning orientation: \(strings.Join(_unoriented, ", "))."},
	]
	let caution = "Read each seam first, and change no code. Make no plan while a question of scope is open."
	instruct: list.Concat([
		[_briefText],
		news,
		if len(_unoriented) == 0 {toWrite},
		if len(_unoriented) > 0 {[(_planText & {#plan: plan}).out, for line in toOrient {line}]},
		[caution],
	])

	// A document's brief and plans can be as long as it is.
	brief: list.Concat([
		if len(_unoriented) == 0 {[_briefText]},
		news,
		if len(_unoriented) == 0 {toWrite},
		if len(_unoriented) > 0 {[
			(_clip & {#text: (_planText & {#plan: plan}).out, #to: 700}).out,
			"`machine status \(run.id)` has the brief and the whole plan.",
			for line in toOrient {line},
		]},
		[caution],
	])
	on: {
		_planning
		research_record: _research & {last: true}
		run_create: _create & {#early: true, when: _mayRunSome, last: true}
		handoff_request: _askHandoff & {last: true}
		policy_relax: _relax
	}
}

// Whether a run could begin while other plans still wait for orientation.
_mayRunSome: vars.run_status != "live" && len([for id in _owed if !list.Contains(_unoriented, id) {id}]) > 0

// The targets of the plan #id that another has too, whose work is still to do.
_sharedTargets: {
	#id: string
	let elsewhere = list.Concat([for other in _owed if other != #id {vars.plans[other].verification_targets}])
	out: [for t in vars.plans[#id].verification_targets if list.Contains(elsewhere, t) {t}]
}

// The events of the stages that come before a run.
_planning: {
	plan_normalize:    _normalize
	orientation_check: false
	run_cancel:        false
}

states: planned: next: [
	{
		let waiting = [for id in _inRun if list.Contains(_unoriented, id) {id}]
		when: vars.run_status == "live" && len(waiting) == 0
		to:   "choosing"
	},
	{when: len(vars.order) == 0 || len(_unoriented) > 0, to: "outline"},
	{to: "run"},
]
