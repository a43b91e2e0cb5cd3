package roi

import "strings"

states: outline: {
	let orientation = [
		"planning_orientation:",
		"  owner_seams: [{id: s1, owner: MODULE, seam: WHERE IT CHANGES, evidence_sources: [PATH]}]",
		"  proof_obligations: [{id: o1, obligation: WHAT THE TARGETS MUST SHOW}]",
	]
	instruct: [
		_briefText,
		for f in vars.findings {"Found: \(f)"},
		for w in vars.warnings {"Warning: \(w)"},
		if len(_unoriented) == 0 for line in [
			"Split the work into plans, with shell lines as targets that fail until the work is done.",
			"Pipe YAML like this to `machine step \(run.id) plan_generate --data -`:",
			"  plans:",
			"  - name: NAME",
			"    actions: [STEP]",
			"    verification_targets: [COMMAND]",
			"    dependencies: [] # ids, which are p1, p2… in order",
			for yaml in orientation {"    \(yaml)"},
		] {line},
		if len(_unoriented) > 0 let plan = vars.plans[_unoriented[0]] for line in [
			"Plans that need planning orientation: \(strings.Join(_unoriented, ", ")).",
			(_planText & {#plan: plan}).out,
			if plan.planning_orientation != _|_ {
				"If its orientation still holds, step `plan_revise plan_id=\(plan.id) reaffirm=WHY`. If not:"
			},
			"Pipe YAML like this to `machine step \(run.id) plan_revise --data -`:",
			"  plan_id: \(plan.id)",
			if len(plan.verification_targets) == 0 {"  verification_targets: [COMMAND]"},
			for yaml in orientation {"  \(yaml)"},
		] {line},
		"Read each seam first, and change no code. Make no plan while a question of scope is open.",
	]
	on: {
		_planning
		research_record: _research
		policy_relax:    _relax
	}
}

// The events of the stages that come before a run.
_planning: {
	plan_normalize:    _normalize
	orientation_check: false
	run_cancel:        false
}

states: planned: next: [
	{when: len(vars.order) == 0 || len(_unoriented) > 0, to: "outline"},
	{when: vars.run_status != "live", to: "run"},
	{to: "choosing"},
]
