package roi

import (
	"list"
	"strings"
)

states: choosing: next: [
	{when: len(_owed) > 0, to: "go", set: unit: _owed[0]},
	{to: "admitting", set: scope: vars.order},
]

_unitText: strings.Join([
	_briefText,
	(_planText & {#plan: vars.plans[vars.unit]}).out,
	if vars.feedback != "" {"Came back: \(vars.feedback)"},
], "\n")

states: go: {
	instruct: """
		\(_unitText)
		Check that this plan can start. Before you change any file, step
		`orientation_refresh checked_preconditions='WHAT YOU CHECKED'`.
		"""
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
	instruct: strings.Join([
		_unitText,
		if _open {"Do the work. Then step `evidence_record result=pass run_oracles=true`, and the targets are run for you."},
		if !_open {"Change no file. Step `evidence_record result=pass run_oracles=true`, and the targets are run for you."},
		if !_strict {"""
			To run them yourself instead, step `orientation_refresh action_class=verifier_execution` first,
			and give `oracles_ok=true` and each as `oracles_run.N.cmd=…`.
			"""},
		if (_hasContract & {#plan: plan}).out {"Give `source_contract` too: its source_refs, and the coverage of each requirement."},
		"If the targets cannot falsify the success criteria, record no pass: revise the plan.",
	], "\n")
	scope: {dir: vars.root, write: [if _open {"**"}]}
	on: {
		evidence_record: _recordProof
		orientation_refresh: _refresh & {#first: false}
		orientation_invalidate: _invalidate
	}
}

// A caller may say what it takes the work to be, and is refused if that is out of date.
#Binding: {
	plan_id?:       string
	plan_revision?: int
	run_id?:        string
}

_misbound: {
	#data: _
	#id:   string
	let known = list.Contains(vars.order, #id)
	let faults = [
		if !known {"\(#id) is no plan of \(_runID), which has \(strings.Join(vars.order, ", "))"},
		if #data.run_id != _|_ if #data.run_id != _runID {"\(#data.run_id) is not the live run, which is \(_runID)"},
		if known if #data.plan_revision != _|_ if #data.plan_revision != vars.progress[#id].revision {
			"revision \(#data.plan_revision) of \(#id) is stale: it is at \(vars.progress[#id].revision); read the plan again"
		},
		if known && run.state == "working" && #id != vars.unit {
			"the checkpoint is for \(vars.unit), not \(#id); record its evidence, or step orientation_invalidate trigger=handoff"
		},
	]
	when: len(faults) > 0
	deny: strings.Join(faults, "\n")
}

_refresh: {
	// Whether it begins work on a plan.
	#first: bool
	doc:    "Take a checkpoint of the tree."
	data: {
		checked_preconditions!: #Texts
		#Binding
		action_class?: "implementation" | "review_autofix" | "residual_remediation" | "generated_artifact_update" |
			"commit_preparation" | "verifier_execution" | "verifier_recovery"
		// One action or target. Default: all of them.
		next_action?: string
		observed_owner_seam_ids?: [...string]
	}
	let id = [if data.plan_id != _|_ {data.plan_id}, vars.unit][0]
	let plan = vars.plans[id]
	let class = [if data.action_class != _|_ {data.action_class}, if len(plan.actions) == 0 {"verifier_execution"}, "implementation"][0]
	let verifying = strings.HasPrefix(class, "verifier_")
	let declared = [if verifying {plan.verification_targets}, plan.actions][0]
	let bundle = strings.Join(declared, "\n")
	let units = [if data.next_action != _|_ if data.next_action != bundle {[data.next_action]}, declared][0]
	let seams = [for s in plan.planning_orientation.owner_seams {s.id}]
	let waitsFor = [for d in plan.dependencies if vars.progress[d].proof !~ "^(proved|superseded)$" {d}]
	do: {
		tree: _look
		if #first {sources: {
			after:  "tree"
			effect: "file.stat"
			// A plan's own work may remove the files that it started from.
			with: {dir: vars.root, paths: [
				if list.Contains(vars.order, id) if len(vars.work[id].paths) == 0
				for s in plan.planning_orientation.owner_seams for path in s.evidence_sources {path},
			]}
		}}
	}
	next: [
		_misbound & {#data: data, #id: id},
		if #first {
			when: len(waitsFor) > 0
			deny: "\(id) depends on \(strings.Join(waitsFor, ", ")), which must be proved first; \(vars.unit) is ready"
		},
		{
			when: len(units) == 0 || !list.Contains(list.Concat([declared, [bundle]]), strings.Join(units, "\n"))
			deny: "a checkpoint for \(class) must name what \(id) declares, or leave next_action out. It declares: \([if bundle != "" {bundle}, "no actions"][0])"
		},
		{
			when: [if data.observed_owner_seam_ids != _|_ {list.SortStrings(data.observed_owner_seam_ids) != list.SortStrings(seams)}, false][0]
			deny: "the seams of \(id) are \(strings.Join(seams, ", ")); if you see others, revise the plan"
		},
		_refuseDrift & {#seen: do.tree.out},
		if #first {
			when: len(do.sources.out.missing) > 0
			to:   "outline"
			set: [{path: ["progress", id, "orientation"], value: "stale"}]
			refuse: "the orientation of \(id) rests on \(strings.Join(do.sources.out.missing, ", ")), which is gone"
		},
		{
			to: "working"
			set: {
				unit: id
				covered: {
					tree: do.tree.out.tree
					actions: (_union & {#of: [vars.covered.actions, if !verifying {units}]}).out
					targets: (_union & {#of: [if vars.covered.tree == tree {vars.covered.targets}, if verifying {units}]}).out
				}
				checkpoint: {
					status:                  "current"
					plan_identity:           "\(id)@\(plan.revision)"
					live_state_identity:     do.tree.out.tree
					action_class:            class
					next_action:             units
					checked_preconditions:   data.checked_preconditions
					observed_owner_seam_ids: seams
					proof_obligation_ids: [for ob in plan.planning_orientation.proof_obligations {ob.id}]
				}
			}
		},
	]
}

_invalidate: {
	doc: "Say that the checkpoints no longer hold."
	data: {
		trigger!: "plan_identity_change" | "compaction" | "handoff" | "material_live_tree_change" | "failed_mutation" |
			"verifier_command_invalidation" | "owner_seam_disappearance" | "execution_capability_unavailable"
		notes: *"" | string
	}
	do: tree: _look
	let why = strings.TrimSuffix("\(data.trigger): \(data.notes)", ": ")
	let settled = list.Concat([(_settle & {#seen: do.tree.out}).out, [{path: ["feedback"], value: why}]])
	next: [
		_unreadable & {#seen: do.tree.out},
		{
			when: data.trigger == "execution_capability_unavailable"
			to:   "blocked"
			set: list.Concat([settled, [{path: ["checkpoint", "status"], value: "blocked"}]])
		},
		{
			when: data.trigger == "plan_identity_change" || data.trigger == "owner_seam_disappearance"
			to:   "outline"
			set: list.Concat([settled, [{path: ["progress", vars.unit, "orientation"], value: "stale"}]])
		},
		{to: "planned", set: settled},
	]
}
