package roi

import (
	"list"
	"strings"
)

#SourceContract: {
	source_refs!: #Texts
	coverage!: [#Coverage, ...#Coverage]
	review?: {mode!: string, reviewer!: #Text, evidence!: #Text}
}

#Coverage: {
	requirement!: #Text
	disposition!: "verification_target" | "manual_review" | "not_applicable"
	// One of these backs each disposition, in the same order.
	verification_target: *"" | string
	evidence:            *"" | string
	reason:              *"" | string
}

_hasContract: {
	#plan: _
	out:   #plan.requires_source_contract_check || len(#plan.source_contract_refs) > 0
}

_contractFlaws: {
	#plan:     _
	#contract: _
	out: [
		for ref in #plan.source_contract_refs if !list.Contains(#contract.source_refs, ref) {"source_refs lacks \(ref)"},
		for c in #contract.coverage for need in [
			if c.disposition == "verification_target" && !list.Contains(#plan.verification_targets, c.verification_target) {
				"a verification_target of the plan"
			},
			if c.disposition == "manual_review" && c.evidence !~ "\\S" {"evidence"},
			if c.disposition == "not_applicable" && c.reason !~ "\\S" {"a reason"},
		] {"the coverage of \"\(c.requirement)\" needs \(need)"},
	]
}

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
	let claims = data.oracles_ok != _|_ || data.oracles_run != _|_
	let observed = [if data.run_oracles != _|_ {data.run_oracles}, _strict && !claims][0]
	let passing = [if data.oracles_run != _|_ for o in data.oracles_run if o.ok {o.cmd}]
	let failing = [if data.oracles_run != _|_ for o in data.oracles_run if !o.ok {o.cmd}]
	let unrun = (_lacking & {#of: plan.verification_targets, #in: passing}).out
	let skipped = (_lacking & {#of: plan.actions, #in: vars.covered.actions}).out
	let unready = (_lacking & {#of: plan.verification_targets, #in: vars.covered.targets}).out
	let own = (_union & {#of: [vars.work[id].paths, seen.paths]}).out
	let touched = [if !data.shared_bundle {own}, if data.shared_bundle {(_union & {#of: [own, for w in vars.work {w.paths}]}).out}][0]
	let untouched = [for path in data.paths_touched if !list.Contains(touched, strings.TrimPrefix(strings.TrimPrefix(path, vars.root+"/"), "./")) {path}]
	let twins = [if seen.stat != "" for other in vars.order if other != id if vars.work[other].stat == seen.stat {other}]
	let flaws = [if data.source_contract != _|_ for f in (_contractFlaws & {#plan: plan, #contract: data.source_contract}).out {f}]
	let proof = {
		tree:  seen.tree
		paths: seen.paths
		stat:  seen.stat
		independent: [if data.source_contract.review != _|_ {data.source_contract.review.mode == "independent"}, false][0]
	}
	next: [
		_misbound & {#data: data, #id: [if data.plan_id != _|_ {data.plan_id}, id][0]},
		_refuseDrift & {#seen: seen},
		{
			when: data.result == "fail"
			to:   "choosing"
			set: [
				for c in (_settle & {#seen: seen}).out {c},
				for c in (_owe & {#ids: [id], #why: "verification_fail"}).out {c},
				{path: ["feedback"], value: strings.TrimSpace("\(id) failed. \(data.notes)")},
			]
		},
		{when: _strict && !observed, deny: "the policy is strict, so your word is no proof: give run_oracles=true"},
		{when: len(skipped) > 0, deny: "no execution checkpoint covers: \(strings.Join(skipped, "; "))\nstep orientation_refresh before each action"},
		{
			when: len(plan.actions) > 0 && len(touched) == 0
			deny: "nothing has changed under a checkpoint of \(id): do its work, or give shared_bundle=true if another plan did"
		},
		{when: len(untouched) > 0, deny: "paths_touched names \(strings.Join(untouched, ", ")), which \(id) did not change; leave it out"},
		{
			when: len(twins) > 0 && !data.shared_bundle
			deny: "\(id) has the same diff_stat and paths as \(strings.Join(twins, ", ")); if that is right, give shared_bundle=true"
		},
		{
			when: (_hasContract & {#plan: plan}).out && data.source_contract == _|_
			deny: "\(id) has a source contract: give source_contract with source_refs, and coverage as [{requirement, disposition}]"
		},
		{when: len(flaws) > 0, deny: strings.Join(flaws, "\n")},
		{
			when: observed
			to:   "proving"
			set: {pending: {proof, trust: "mcp_verified"}, oracles: {commands: plan.verification_targets, tree: seen.tree}}
		},
		{
			when: [if data.oracles_ok != _|_ {!data.oracles_ok}, true][0] || len(failing) > 0
			deny: "a pass needs run_oracles=true, or else oracles_ok=true and no failure in oracles_run"
		},
		{when: len(unrun) > 0, deny: "oracles_run lacks: \(strings.Join(unrun, "; "))\nadd each, or give run_oracles=true"},
		{
			when: len(unready) > 0 || vars.covered.tree != seen.tree
			deny: "no verification checkpoint covers every target on this tree: step orientation_refresh action_class=verifier_execution and run them again, or give run_oracles=true"
		},
		{to: "proved", set: pending: {proof, trust: "agent_claimed"}},
	]
}

states: proving: _oracle & {#self: "proving", #done: "proved", #failed: "working", #ids: [vars.unit]}

states: proved: {
	let id = vars.unit
	let others = [for other in _owed if other != id {other}]
	next: [{
		to: "choosing"
		set: [
			for c in (_settle & {#seen: vars.pending}).out {c},
			for k, v in {proof: "proved", trust: vars.pending.trust} {{path: ["progress", id, k], value: v}},
			for k in ["tree", "stat", "independent"] {{path: ["work", id, k], value: vars.pending[k]}},
			{path: ["work", id, "run_number"], value: vars.run_number},
			{path: ["judged"], value: [for other in vars.judged if other != id {other}]},
			{path: ["checkpoint"], value: {}},
		]
		say: """
			plans_implemented_this_invocation: \(id)
			substantive_passes: \(len(vars.order)-len(others))
			open_plans: \([if len(others) > 0 {strings.Join(others, ", ")}, "none"][0])
			orientation_scope: \(vars.checkpoint.plan_identity)
			checkpoint: \(vars.checkpoint.live_state_identity)
			trust: \(vars.pending.trust)
			"""
	}]
}

// A state that runs vars.oracles one by one. A failure leaves those of the plans #ids that have the target owing proof.
_oracle: {
	#self:   string
	#done:   string
	#failed: string
	#ids:    _
	let target = vars.oracles.commands[0]
	do: check: {
		effect: "check"
		with: {
			command: [if settings.runner == ["sh", "-c"] {target}, strings.Join([for word in list.Concat([settings.runner, [target]]) {
				"'\(strings.Replace(word, "'", #"'\''"#, -1))'"
			}], " ")][0]
			dir:     vars.root
			tree:    vars.oracles.tree
			ignore:  _ignore
			timeout: settings.target_timeout
			patterns: {none: settings.no_tests, some: settings.some_tests}
		}
	}
	let result = do.check.out
	let faults = [
		if !result.ok {result.ending},
		if result.matched.none && !result.matched.some {"ran no tests"},
		if len(result.modified) > 0 {"changed \(strings.Join(result.modified, ", ")) as it ran"},
	]
	let littered = {path: ["litter"], value: list.Concat([vars.litter, result.created])}
	let hit = [for id in #ids if list.Contains(vars.plans[id].verification_targets, target) {id}]
	next: [
		{
			when: len(faults) > 0
			to:   #failed
			set: [
				littered,
				for c in (_owe & {#ids: hit, #why: "verification_fail"}).out {c},
				{path: ["feedback"], value: "`\(target)` \(faults[0]); its output is in \(result.log)"},
			]
			refuse: strings.TrimSpace("the target `\(target)` of \(strings.Join(hit, ", ")) \(faults[0])\n\(result.output)")
		},
		{
			when: len(vars.oracles.commands) > 1
			to:   #self
			set: [littered, {path: ["oracles", "commands"], value: list.Drop(vars.oracles.commands, 1)}]
		},
		{to: #done, set: [littered]},
	]
}

// The targets of the plans #ids, to be run on the tree as it is accounted for.
_oraclesOf: {
	#ids: _
	out: {commands: (_union & {#of: [for id in #ids {vars.plans[id].verification_targets}]}).out, tree: vars.tree}
}
