package roi

import "list"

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

// What is wrong with #contract, as the account of how #plan meets its source contract.
_contractFlaws: {
	#plan:     _
	#contract: _
	out: [
		for ref in #plan.source_contract_refs if !list.Contains(#contract.source_refs, ref) {
			"source_refs lacks \(ref)"
		},
		for c in #contract.coverage
		let planned = list.Contains(#plan.verification_targets, c.verification_target)
		for need in [
			if c.disposition == "verification_target" && !planned {"a verification_target of the plan"},
			if c.disposition == "manual_review" && c.evidence !~ "\\S" {"evidence"},
			if c.disposition == "not_applicable" && c.reason !~ "\\S" {"a reason"},
		] {"the coverage of \"\(c.requirement)\" needs \(need)"},
	]
}
