package roi

import (
	"list"
	"strings"
)

// What the operator is shown of the plans in scope.
_evidenceText: strings.Join([
	_briefText,
	for id in vars.scope let plan = vars.plans[id] let w = vars.work[id] for line in [
		"Plan \(id)@\(plan.revision): \(plan.name)",
		"  proof: \(vars.progress[id].trust)\([if w.tree != vars.tree {", on an earlier tree"}, ""][0])",
		for t in plan.verification_targets {"  target: \(t)"},
		if len(w.paths) > 0 {"  changed: \(strings.Join(w.paths, ", "))"},
	] {line},
	for id, p in vars.progress if p.proof == "superseded" {
		"Superseded: \(id) (\(p.name))\([if len(vars.work[id].paths) > 0 {", which changed \(strings.Join(vars.work[id].paths, ", "))"}, ""][0])"
	},
	if len(vars.stray) > 0 {"Changed outside any checkpoint: \(strings.Join(vars.stray, ", "))"},
	if len(vars.litter) > 0 {"Made by targets, and not judged: \(strings.Join(vars.litter, ", "))"},
	"Changes: \(_diffCommand)",
], "\n")

states: verify_gate: {
	gate: {
		ask: strings.Join([
			_evidenceText,
			for w in (_warnOfDrift & {#seen: bind.out}).out {w},
			"Spec review: \(vars.reviews.spec_review)",
			"Quality review: \(vars.reviews.quality_review)",
			if vars.verdict.tree != _|_ if vars.verdict.tree == vars.tree {
				"The last verdict on this same tree was \(vars.verdict.verdict): \(vars.verdict.notes)"
			},
			if len(_owed) > 0 {
				"This is a partial checkpoint: a pass takes allow_partial_verification=true and scope_plan_ids."
			},
			"Give a verdict (pass, fail, partial or inconclusive) and notes. Give no pass if the targets cannot falsify the success criteria.",
		], "\n")
		bind: _look
		data: {
			verdict!: "pass" | "fail" | "partial" | "inconclusive"
			notes!:   #Text
			// The plans that a partial checkpoint passes, or that must be proved again. Default for the latter: all in scope.
			scope_plan_ids: [...string]
			allow_partial_verification:                 *false | bool
			require_verified_proof:                     *false | bool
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
	let foreign = (_lacking & {#of: ids, #in: vars.scope}).out
	let claimed = [for id in ids if list.Contains(_claimed, id) {id}]
	let unreviewed = [for id in ids if (_hasContract & {#plan: vars.plans[id]}).out && !vars.work[id].independent {id}]
	let record = {
		verdict:         given.verdict
		notes:           given.notes
		run_id:          _runID
		plan_ids:        ids
		partial_mission: partial
		trust: [if len(claimed) > 0 {"agent_claimed"}, "mcp_verified"][0]
		tree: vars.tree
	}
	let unpassed = [
		{path: ["verdict"], value: record},
		{path: ["feedback"], value: "the verdict is \(given.verdict): \(given.notes)"},
	]
	next: [
		_leaveOnDrift & {#seen: gate.bind.out, to: "drifted", refuse: "this is not the tree that was proved"},
		{when: len(foreign) > 0, to: "verify_gate", refuse: "\(strings.Join(foreign, ", ")) is not before you; scope_plan_ids may name \(strings.Join(vars.scope, ", "))"},
		{
			when:   partial && (given.verdict != "pass" || len(given.scope_plan_ids) == 0)
			to:     "verify_gate"
			refuse: "allow_partial_verification goes with verdict=pass and scope_plan_ids"
		},
		{when: given.verdict == "inconclusive", to: "edit", set: unpassed},
		{when: given.verdict != "pass", to: "edit", set: list.Concat([unpassed, (_owe & {#ids: ids, #why: "verification_fail"}).out])},
		{
			when: !partial && len((_lacking & {#of: vars.order, #in: ids}).out) > 0
			to:     "verify_gate"
			refuse: "a full pass needs proof of every plan, and covers them all; to pass only \(strings.Join(ids, ", ")), give allow_partial_verification=true and scope_plan_ids"
		},
		{
			when:   (_strict || given.require_verified_proof) && len(claimed) > 0
			to:     "verify_gate"
			refuse: "the proof of \(strings.Join(claimed, ", ")) is agent_claimed, and verified proof is required; give verdict=fail to have it proved with run_oracles"
		},
		{
			when:   given.require_independent_source_contract_review && len(unreviewed) > 0
			to:     "verify_gate"
			refuse: "the source contract of \(strings.Join(unreviewed, ", ")) has no independent review; give verdict=fail to ask for one"
		},
		{when: given.run_oracles, to: "confirming", set: {pending: record, oracles: (_oraclesOf & {#ids: ids}).out}},
		{to: "passed", set: pending: record},
	]
}

states: confirming: _oracle & {#self: "confirming", #done: "passed", #failed: "choosing", #ids: vars.pending.plan_ids}

states: passed: {
	let record = vars.pending
	let recorded = {verdict: record, judged: (_union & {#of: [vars.judged, record.plan_ids]}).out}
	next: [
		{when: record.partial_mission, to: "choosing", set: recorded},
		{to: "completed", set: recorded},
	]
}

states: completed: next: [{to: "publish_gate", set: run_status: "completed"}]

states: edit: {
	let rejudge = len((_lacking & {#of: vars.scope, #in: _owed}).out) == len(vars.scope)
	instruct: strings.Join([
		_briefText,
		"Came back: \(vars.feedback)",
		"If a plan is at fault, step `plan_revise`. If only the work is, step `run_resume`. Change no file yet.",
		if rejudge {"If neither is, step `verify_evaluate` to ask for a verdict again."},
	], "\n")
	scope: {dir: vars.root, write: []}
	on: {
		run_resume: {
			doc: "Work on the plans again."
			// Beside those that the verdict failed. Default: all that were judged, if it failed none.
			data: plan_ids: [...string]
			let ids = [if len(data.plan_ids) == 0 && rejudge {vars.scope}, data.plan_ids][0]
			let reopening = _reopening & {#ids: ids, #among: vars.order, #notes: vars.feedback}
			next: [
				{when: len(ids) > 0 && reopening.unclear, deny: reopening.fault},
				{to: "choosing", set: reopening.changes, say: "run_id: \(_runID)\nfix_type: execution"},
			]
		}
		verify_evaluate: {
			doc: "Ask for a verdict on the same proof."
			next: [
				{when: !rejudge, deny: "a failed verdict needs newer proof: step run_resume or plan_revise"},
				{to: "verify_gate"},
			]
		}
	}
}
