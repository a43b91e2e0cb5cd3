package roi

import (
	"list"
	"strings"
)

states: verify_gate: {
	gate: {
		let void = [for drift in (_drift & {#of: bind.out}).out {"! No approval can count, since \(drift)"}]
		brief: [for line in void {line}, "Stop here. The operator reads `machine status \(run.id)`, and judges."]
		ask: [
			_evidenceText,
			for line in void {line},
			if len(_claimed) > 0 {"! Only the worker says that the targets of \(strings.Join(_claimed, ", ")) pass."},
			"Spec review: \(vars.reviews.spec_review)",
			"Quality review: \(vars.reviews.quality_review)",
			if len(vars.verdict) > 0 if vars.verdict.tree == vars.tree {
				"The last verdict on this same tree was \(vars.verdict.verdict): \(vars.verdict.notes)"
			},
			if len(_owedInRun) > 0 {
				"This is a partial checkpoint: a pass takes allow_partial_verification=true and scope_plan_ids."
			},
			if len(vars.left_out) > 0 {
				"\(_runID) leaves out \(strings.Join(vars.left_out, ", ")), so a pass does not lead to publication."
			},
			"Give a verdict (pass, fail, partial or inconclusive) and notes. " +
			"Give no pass if the targets cannot falsify the success criteria.",
		]
		approving: "Records your verdict. A pass leads on to publication; any other sends the work back."
		bind:      _look
		data: {
			verdict!: "pass" | "fail" | "partial" | "inconclusive"
			notes!:   #Text
			// The plans that a partial checkpoint passes, or that must be proved again (by default, all in scope).
			scope_plan_ids: [...string]
			// Pass only those plans, and go back to the others.
			allow_partial_verification: *false | bool
			// Refuse a pass that rests on the worker's word.
			require_verified_proof: *false | bool
			// Refuse a pass if a source contract has no independent review.
			require_independent_source_contract_review: *false | bool
			// Run the targets once more before a pass counts.
			run_oracles: *false | bool
		}
		reject: {
			data: notes: *"no reason given" | string
			next: [{to: "edit", set: feedback: "the operator gave no verdict: \(data.notes)"}]
		}
		on: {plan_reopen: _reopen, brief_revise: false}
	}
	let given = gate.data
	let partial = given.allow_partial_verification
	let ids = [if len(given.scope_plan_ids) > 0 {given.scope_plan_ids}, vars.scope][0]
	let claimed = [for id in ids if list.Contains(_claimed, id) {id}]
	let record = {
		verdict:         given.verdict
		notes:           given.notes
		run_id:          _runID
		plan_ids:        ids
		partial_mission: partial || len(vars.left_out) > 0
		trust: [if len(claimed) > 0 {"agent_claimed"}, "mcp_verified"][0]
		tree: vars.tree
	}
	let why = "the verdict is \(given.verdict): \(given.notes)"
	next: [
		_leaveOnDrift & {#seen: gate.bind.out, to: "drifted", refuse: "this is not the tree that was proved"},
		{
			let foreign = [for id in ids if !list.Contains(vars.scope, id) {id}]
			when:   len(foreign) > 0
			to:     "verify_gate"
			refuse: "\(strings.Join(foreign, ", ")) is not before you; " +
				"scope_plan_ids may name \(strings.Join(vars.scope, ", "))"
		},
		{
			when:   partial && (given.verdict != "pass" || len(given.scope_plan_ids) == 0)
			to:     "verify_gate"
			refuse: "allow_partial_verification goes with verdict=pass and scope_plan_ids"
		},
		{when: given.verdict == "inconclusive", to: "edit", set: {verdict: record, feedback: why}},
		{
			when: given.verdict != "pass"
			to:   "edit"
			set: list.Concat([
				[{path: ["verdict"], value: record}],
				(_sendBack & {#ids: ids, #proof: "verification_fail", #feedback: why}).out,
			])
		},

		// What a pass needs.
		{
			let left = [for id in _inRun if !list.Contains(ids, id) {id}]
			when:   !partial && len(left) > 0
			to:     "verify_gate"
			refuse: "a full pass needs proof of every plan of the run, and covers them all; " +
				"to pass only \(strings.Join(ids, ", ")), give allow_partial_verification=true and scope_plan_ids"
		},
		{
			when:   (_strict || given.require_verified_proof) && len(claimed) > 0
			to:     "verify_gate"
			refuse: "the proof of \(strings.Join(claimed, ", ")) is agent_claimed, and verified proof is required; " +
				"give verdict=fail to have it proved with run_oracles"
		},
		{
			let bound = [for id in ids if (_hasContract & {#plan: vars.plans[id]}).out {id}]
			let unreviewed = [for id in bound if !vars.work[id].independent {id}]
			when:   given.require_independent_source_contract_review && len(unreviewed) > 0
			to:     "verify_gate"
			refuse: "the source contract of \(strings.Join(unreviewed, ", ")) has no independent review; " +
				"give verdict=fail to ask for one"
		},
		{when: given.run_oracles, to: "confirming", set: {pending: record, oracles: (_oraclesOf & {#ids: ids}).out}},
		{to: "passed", set: pending: record},
	]
}

states: confirming: _runTargets & {
	#self:   "confirming"
	#done:   "passed"
	#failed: "choosing"
	#ids:    vars.pending.plan_ids
}

states: passed: {
	let record = vars.pending
	let recorded = {verdict: record, judged: (_union & {#of: [vars.judged, record.plan_ids]}).out}
	next: [
		{
			when: len(vars.left_out) > 0 && len([for id in _inRun if !list.Contains(record.plan_ids, id) {id}]) == 0
			to: "planned"
			set: {recorded, run_status: "completed"}
			say: "\(_runID) is completed. Nothing is published until every plan has passed."
		},
		{when: record.partial_mission, to: "choosing", set: recorded},
		{to: "completed", set: recorded},
	]
}

states: completed: next: [{to: "publish_gate", set: run_status: "completed"}]

// The plans in scope whose proof is only the worker's word.
_claimed: [for id in vars.scope if vars.progress[id].trust != "mcp_verified" {id}]

// What the operator is shown of the plans in scope.
_evidenceText: strings.Join([
	_briefText,
	for id in vars.scope let plan = vars.plans[id] let work = vars.work[id] for line in [
		"Plan \(id)@\(plan.revision): \(plan.name)",
		if work.tree == vars.tree {"  proof: \(vars.progress[id].trust)"},
		if work.tree != vars.tree {"  proof: \(vars.progress[id].trust), on an earlier tree"},
		for t in plan.verification_targets {"  target: \(t)"},
		if len(work.paths) > 0 {"  changed: \(strings.Join(work.paths, ", "))"},
	] {line},
	for id, p in vars.progress if p.proof == "superseded" let paths = vars.work[id].paths {
		if len(paths) == 0 {"Superseded: \(id) (\(p.name))"}
		if len(paths) > 0 {"Superseded: \(id) (\(p.name)), which changed \(strings.Join(paths, ", "))"}
	},
	if len(vars.stray) > 0 {"Changed outside any checkpoint: \(strings.Join(vars.stray, ", "))"},
	if len(vars.litter) > 0 {"Made by targets, and not judged: \(strings.Join(vars.litter, ", "))"},
	"Changes: \(_diffCommand)",
], "\n")
