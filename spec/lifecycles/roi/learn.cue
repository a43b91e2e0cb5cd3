package roi

import "strings"

states: learn: {
	// A plan passed cleanly if it never failed or was reopened.
	let clean = [for id in vars.order if vars.work[id].clean {vars.progress[id].name}]
	let enough = len(clean) >= 3
	let names = strings.Join(clean, "; ")
	instruct: [
		"The mission is published. Step `enlighten_run` to close it.",
		if enough {"Give as `proposal` what these plans share that later missions could reuse: \(names)"},
	]
	on: {
		enlighten_run: {
			doc: "Propose what to keep from the mission."
			data: {
				#Addressed
				proposal?: #Text
			}
			next: [
				{
					when: !enough
					to:   "done"
					set: learned: "noop"
					say: "noop: a proposal takes 3 cleanly passed plans, and there are \(len(clean))"
				},
				{to: "promote_gate", set: proposal: *data.proposal | "Reuse the plans: \(names)"},
			]
		}
		plan_reopen:       _reopen
		run_resume:        _resumeEnded
		orientation_check: false
	}
}

states: done: {
	final: true
	returns: {
		status:     "published"
		mission_id: run.id
		verdict:    vars.verdict.verdict
		trust:      vars.verdict.trust
		tree:       vars.tree
		vars.publication
		learned: vars.learned
		if vars.learned == "promoted" {capability: vars.proposal, capability_file: vars.capability_file}
	}
}
