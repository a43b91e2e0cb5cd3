package roi

import (
	"list"
	"strings"
)

#Plan: {
	id?:   =~"^[A-Za-z0-9][\\w.-]*$"
	name!: #Text
	scope: *"" | string
	// A plan without actions only verifies.
	actions: [...#Text]
	verification_targets: [...#Text]
	dependencies: [...string]
	wave:    *1 | int
	status?: "planned"
	inputs: [...string]
	source_contract_refs: [...#Text]
	requires_source_contract_check: *false | bool
	planning_orientation?:          #Orientation
}

// The part of planning orientation that takes judgment.
#Orientation: {
	owner_seams!: [#Seam, ...#Seam]
	proof_obligations!: [#Obligation, ...#Obligation]
	material_uncertainties: [...{
		id!:       #Text
		question!: #Text
		status!:   "open" | "resolved" | "disproven" | "non_material"
		owner_seam_ids: [...string]
		evidence: [...#Text]
	}]
	instruction_sources: [...#Text]
	source_artifacts: [...#Text]
	authority_constraints: [...#Text]
	execution_preconditions: [...#Text]

	// ROI asks for these. They are kept, but it is the program that knows the checkout and its tree.
	status?:              "current"
	completion_basis?:    "owner_seam_coverage_and_material_uncertainty"
	workspace_root?:      #Text
	live_state_identity?: #Text
}

#Seam: {
	id!:    #Text
	owner!: #Text
	seam!:  #Text
	// Paths in the checkout.
	evidence_sources!: #Texts
}

#Obligation: {
	id!:         #Text
	obligation!: #Text
	// Default: all of them.
	owner_seam_ids?:       #Texts
	verification_targets?: #Texts
}

// What is wrong with the planning orientation of #plan.
_orientationFlaws: {
	#plan: _
	let o = #plan.planning_orientation
	let seams = [for s in o.owner_seams {s.id}]
	let targets = #plan.verification_targets
	let owedSeams = list.Concat([for ob in o.proof_obligations {*ob.owner_seam_ids | seams}])
	let owedTargets = list.Concat([for ob in o.proof_obligations {*ob.verification_targets | targets}])
	out: [
		if len(targets) == 0 {"add verification_targets first"},
		for key in ["owner_seams", "proof_obligations", "material_uncertainties"]
		if !list.UniqueItems([for item in o[key] {item.id}]) {"\(key) has a duplicate id"},

		for u in o.material_uncertainties if u.status == "open" {
			"uncertainty \(u.id) is open; settle it first: \(u.question)"
		},
		for u in o.material_uncertainties if u.status != "open" && len(u.evidence) == 0 {
			"uncertainty \(u.id) is \(u.status) without evidence"
		},
		for u in o.material_uncertainties for id in u.owner_seam_ids if !list.Contains(seams, id) {
			"uncertainty \(u.id) names the unknown seam \(id)"
		},

		for id in owedSeams if !list.Contains(seams, id) {"an obligation names the unknown seam `\(id)`"},
		for id in seams if !list.Contains(owedSeams, id) {"the seam `\(id)` is in no obligation"},
		if !list.UniqueItems(targets) {"verification_targets has a duplicate"},
		for t in owedTargets if !list.Contains(targets, t) {"an obligation names the unknown target `\(t)`"},
		for t in targets if !list.Contains(owedTargets, t) {"the target `\(t)` is in no obligation"},
	]
}

_planText: {
	#plan: _
	out: strings.Join([
		"Plan \(#plan.id)@\(#plan.revision): \(#plan.name)",
		if #plan.scope != "" {"  scope: \(strings.Replace(#plan.scope, "\n", "\n    ", -1))"},
		for a in #plan.actions {"  action: \(a)"},
		for t in #plan.verification_targets {"  target: \(t)"},
		for r in #plan.source_contract_refs {"  source contract: \(r)"},
		if #plan.planning_orientation != _|_
		let o = #plan.planning_orientation
		for line in [
			for s in o.owner_seams {"seam \(s.id): \(s.seam) (\(s.owner); \(strings.Join(s.evidence_sources, ", ")))"},
			for ob in o.proof_obligations {"must show: \(ob.obligation)"},
			for text in list.Concat([o.instruction_sources, o.source_artifacts]) {"read: \(text)"},
			for text in o.authority_constraints {"limit: \(text)"},
			for text in o.execution_preconditions {"precondition: \(text)"},
		] {"  \(line)"},
	], "\n")
}
