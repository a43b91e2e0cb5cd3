package roi

_tighten: {
	doc:  "Have the program run every target from now on."
	last: true
	next: [{set: policy: "strict"}]
}

_relax: {
	doc:  "Ask the operator to end the strict policy."
	last: true
	next: [
		{when: !_strict, deny: "the policy is not strict; carry on"},
		{to: "relax_gate"},
	]
}

states: relax_gate: {
	gate: {
		ask:    "End the strict policy? A worker's word that the targets pass would then count as proof."
		reject: "planned"
		on:     _decideFirst
	}
	next: [{to: "planned", set: policy: "default"}]
}
