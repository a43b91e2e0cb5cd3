package roi

import (
	"list"
	"strings"
)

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
	let id = *data.plan_id | vars.unit
	let plan = vars.plans[id]
	let seams = [for s in plan.planning_orientation.owner_seams {s.id}]

	// A checkpoint covers some of the plan's actions or, if it is for verifying, of its targets.
	let class = [
		if data.action_class != _|_ {data.action_class},
		if len(plan.actions) == 0 {"verifier_execution"},
		"implementation",
	][0]
	let verifying = strings.HasPrefix(class, "verifier_")
	let declared = [if verifying {plan.verification_targets}, plan.actions][0]
	let all = strings.Join(declared, "\n")
	let named = *data.next_action | all
	let units = [
		if named == all for unit in declared {unit},
		if named != all && list.Contains(declared, named) {named},
	]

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
	let rule = "a checkpoint for \(class) must name what \(id) declares, or leave next_action out."
	next: [
		_refuseMisbound & {#data: data},
		if #first {
			let waitsFor = [for d in plan.dependencies if vars.progress[d].proof !~ "^(proved|superseded)$" {d}]
			when: len(waitsFor) > 0
			deny: "\(id) depends on \(strings.Join(waitsFor, ", ")), which must be proved first; \(vars.unit) is ready"
		},
		{when: len(declared) == 0, deny: "\(rule) It declares: no actions"},
		{when: len(units) == 0, deny: "\(rule) It declares: \(all)"},
		{
			when: list.SortStrings(*data.observed_owner_seam_ids | seams) != list.SortStrings(seams)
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
				unit:   id
				worked: id
				covered: {
					let sameTree = vars.covered.tree == do.tree.out.tree
					tree: do.tree.out.tree
					actions: (_union & {#of: [vars.covered.actions, if !verifying {units}]}).out
					targets: (_union & {#of: [if sameTree {vars.covered.targets}, if verifying {units}]}).out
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
		_refuseUnreadable & {#seen: do.tree.out},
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

// A caller may say what it takes the work to be.
#Binding: {
	#Addressed
	plan_id?:       string
	plan_revision?: int
	run_id?:        string
}

// A branch that turns an event down if the #Binding in its #data is out of date.
_refuseMisbound: {
	#data: _
	let id = *#data.plan_id | vars.unit
	let known = list.Contains(_inRun, id)
	let current = vars.progress[id].revision
	when: len(deny) > 0
	deny: [
		if !known {"\(id) is no plan of \(_runID), which has \(strings.Join(_inRun, ", "))"},
		if (*#data.run_id | _runID) != _runID {"\(#data.run_id) is not the live run, which is \(_runID)"},
		if known if (*#data.plan_revision | current) != current {
			"revision \(#data.plan_revision) of \(id) is stale: it is at \(current); read the plan again"
		},
		if known && run.state == "working" && id != vars.unit {
			"the checkpoint is for \(vars.unit), not \(id); " +
			"record its evidence, or step orientation_invalidate trigger=handoff"
		},
	]
}
