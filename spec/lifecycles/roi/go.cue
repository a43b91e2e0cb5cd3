package roi

states: choosing: next: [
	{when: len(_owed) > 0, to: "go", set: unit: _owed[0]},
	{to: "admitting", set: scope: vars.order},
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
		orientation_invalidate: _invalidate
		verify_evaluate:        _askPartial
		handoff_request:        _askHandoff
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
			"Give `source_contract` too: its source_refs, and the coverage of each requirement."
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
