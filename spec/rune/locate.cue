package rune

// The effect that finds the main checkout, whose branch is the one that the work is for.
Locate: {
	// The effect's own result.
	#here: _

	effect: "git.checkout"
	then: [
		{when: #here.problem != "", invalid: #here.problem},
		{
			when:    #here.main_head == "" || #here.main_branch == ""
			invalid: "\(#here.main) must be on the branch that the work is for, with a commit"
		},
	]
}

// The effect that makes a run the only one of a task or a milestone.
Sole: {
	#work: _

	// The effect's own result.
	#claim: _

	effect: "claim.take"
	with: pool: "rune \(#work)"
	then: [{when: !#claim.granted, deny: "\(#work) has a run already; see `machine status \(#claim.blockers[0])`"}]
}
