package roi

states: choosing: next: [
	{when: len(_owedInRun) > 0, to: "go", set: unit: _owedInRun[0]},

	// Later work may have broken what earlier runs passed, so the run that ends the work is judged on all of it.
	{
		when: len(vars.left_out) > 0 && len(_owed) == 0 && len(_unoriented) == 0
		to:   "admitting"
		set: {left_out: [], scope: vars.order}
		say: "No plan owes proof, so \(_runID) now covers them all."
	},
	{to: "admitting", set: scope: _inRun},
]

states: go: {
	instruct: [
		_briefText,
		(_planText & {#plan: vars.plans[vars.unit]}).out,
		if vars.feedback != "" {"Came back: \(vars.feedback)"},
		"Check that this plan can start. Before you change any file, step",
		"`orientation_refresh checked_preconditions='WHAT YOU CHECKED'`.",
	]
	scope: {dir: vars.root, write: []}
	on: {
		orientation_refresh: _refresh & {#first: true}
		verify_evaluate:        _askPartial
		handoff_request:        _askHandoff
		orientation_invalidate: _invalidate
		policy_relax:           _relax
	}
}

states: working: {
	doc: "The go stage, under a checkpoint."
	let plan = vars.plans[vars.unit]
	let record = "`evidence_record result=pass run_oracles=true`, and the targets are run for you."
	instruct: [
		_briefText,
		(_planText & {#plan: plan}).out,
		if vars.feedback != "" {"Came back: \(vars.feedback)"},
		if _open {"Do the work. Then step \(record)"},
		if !_open {"Change no file. Step \(record)"},
		if !_strict {"""
			To run them yourself instead, step `orientation_refresh action_class=verifier_execution` first,
			and give `oracles_ok=true` and each as `oracles_run.N.cmd=…`.
			"""},
		if (_hasContract & {#plan: plan}).out {
			"Give `source_contract` too; \(_shapeOf.evidence_record)"
		},
		"If the targets cannot falsify the success criteria, record no pass: revise the plan.",
	]
	scope: {dir: vars.root, write: [if _open {"**"}]}
	on: {
		evidence_record: _recordProof
		orientation_refresh: _refresh & {#first: false}
		orientation_invalidate: _invalidate
	}
}
