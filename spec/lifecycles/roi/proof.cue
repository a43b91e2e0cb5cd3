package roi

import (
	"list"
	"strings"
)

_recordProof: {
	doc: "Record the plan's result. The program works out what changed."
	data: {
		result!: "pass" | "fail"
		notes:   *"" | string
		// Have the program run the targets. Default: true under the strict policy.
		run_oracles?: bool
		// Or the worker's word for them.
		oracles_ok?: bool
		oracles_run?: [...{cmd!: string, ok: *true | bool}]
		paths_touched: [...string]
		// The plan's work was done together with another's.
		shared_bundle:    *false | bool
		source_contract?: #SourceContract
		#Binding
	}
	do: tree: _look
	let id = vars.unit
	let plan = vars.plans[id]
	let seen = do.tree.out
	let changed = list.Concat([vars.work[id].paths, seen.paths, if data.shared_bundle for w in vars.work {w.paths}])
	let claims = data.oracles_ok != _|_ || data.oracles_run != _|_
	let observed = *data.run_oracles | (_strict && !claims)
	let reported = *data.oracles_run | []
	let proof = {
		tree:        seen.tree
		paths:       seen.paths
		stat:        seen.stat
		independent: (*data.source_contract.review.mode | "") == "independent"
	}
	next: [
		_refuseMisbound & {#data: data},
		_refuseDrift & {#seen: seen},
		{
			let why = strings.TrimSpace("\(id) failed. \(data.notes)")
			when: data.result == "fail"
			to:   "choosing"
			set: list.Concat([
				(_settle & {#seen: seen}).out,
				(_sendBack & {#ids: [id], #proof: "verification_fail", #feedback: why}).out,
			])
		},

		// What every pass needs.
		{when: _strict && !observed, deny: "the policy is strict, so your word is no proof: give run_oracles=true"},
		{
			let skipped = [for action in plan.actions if !list.Contains(vars.covered.actions, action) {action}]
			when: len(skipped) > 0
			deny: [
				"no execution checkpoint covers: \(strings.Join(skipped, "; "))",
				"step orientation_refresh before each action",
			]
		},
		{
			when: len(plan.actions) > 0 && len(changed) == 0
			deny: "nothing has changed under a checkpoint of \(id): " +
				"do its work, or give shared_bundle=true if another plan did"
		},
		{
			let untouched = [
				for path in data.paths_touched
				if !list.Contains(changed, strings.TrimPrefix(strings.TrimPrefix(path, vars.root+"/"), "./")) {path},
			]
			when: len(untouched) > 0
			deny: "paths_touched names \(strings.Join(untouched, ", ")), which \(id) did not change; leave it out"
		},
		{
			let twins = [for other in vars.order if other != id && vars.work[other].stat == seen.stat {other}]
			when: seen.stat != "" && len(twins) > 0 && !data.shared_bundle
			deny: "\(id) has the same diff_stat and paths as \(strings.Join(twins, ", ")); " +
				"if that is right, give shared_bundle=true"
		},
		{
			when: (_hasContract & {#plan: plan}).out && data.source_contract == _|_
			deny: "\(id) has a source contract: " +
				"give source_contract with source_refs, and coverage as [{requirement, disposition}]"
		},
		{
			let flaws = _contractFlaws & {#plan: plan, #contract: data.source_contract}
			when: len(deny) > 0
			deny: [if data.source_contract != _|_ for flaw in flaws.out {flaw}]
		},
		{
			when: observed
			to:   "proving"
			set: {
				pending: {proof, trust: "mcp_verified"}
				oracles: {commands: plan.verification_targets, tree: seen.tree}
			}
		},

		// What a pass on the worker's word needs too.
		{
			when: !(*data.oracles_ok | false) || list.Contains([for o in reported {o.ok}], false)
			deny: "a pass needs run_oracles=true, or else oracles_ok=true and no failure in oracles_run"
		},
		{
			let unrun = [for t in plan.verification_targets if !list.Contains([for o in reported {o.cmd}], t) {t}]
			when: len(unrun) > 0
			deny: ["oracles_run lacks: \(strings.Join(unrun, "; "))", "add each, or give run_oracles=true"]
		},
		{
			let uncovered = [for t in plan.verification_targets if !list.Contains(vars.covered.targets, t) {t}]
			when: len(uncovered) > 0 || vars.covered.tree != seen.tree
			deny: "no verification checkpoint covers every target on this tree: " +
				"step orientation_refresh action_class=verifier_execution and run them again, or give run_oracles=true"
		},
		{to: "proved", set: pending: {proof, trust: "agent_claimed"}},
	]
}

states: proving: _runTargets & {#self: "proving", #done: "proved", #failed: "working", #ids: [vars.unit]}

states: proved: {
	let id = vars.unit
	let proof = vars.pending
	let open = [for other in _owed if other != id {other}]
	next: [{
		to: "choosing"
		set: list.Concat([(_settle & {#seen: proof}).out, [
			{path: ["progress", id, "proof"], value: "proved"},
			{path: ["progress", id, "trust"], value: proof.trust},
			{path: ["work", id, "tree"], value: proof.tree},
			{path: ["work", id, "stat"], value: proof.stat},
			{path: ["work", id, "independent"], value: proof.independent},
			{path: ["work", id, "run_number"], value: vars.run_number},
			{path: ["judged"], value: [for other in vars.judged if other != id {other}]},
			{path: ["checkpoint"], value: {}},
		]])
		say: [
			"plans_implemented_this_invocation: \(id)",
			"substantive_passes: \(len(vars.order)-len(open))",
			if len(open) > 0 {"open_plans: \(strings.Join(open, ", "))"},
			if len(open) == 0 {"open_plans: none"},
			"orientation_scope: \(vars.checkpoint.plan_identity)",
			"checkpoint: \(vars.checkpoint.live_state_identity)",
			"trust: \(proof.trust)",
		]
	}]
}
