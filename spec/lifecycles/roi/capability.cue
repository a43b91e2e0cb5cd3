package roi

import "strings"

states: promote_gate: {
	gate: {
		ask: [
			"Promote this proposal? It is then kept in \(settings.capabilities), and offered to later missions.",
			vars.proposal,
		]

		// The file's name, without .md. Default: the mission's id and tree.
		data: name?: =~"^\\w[\\w.-]{0,99}$"
		reject: next: [{to: "done", set: learned: "declined"}]
		on: _decideFirst
	}
	let file = "\(settings.capabilities)/\(*gate.data.name | "\(run.id)-\(strings.SliceRunes(vars.tree, 0, 7))").md"
	do: keep: {
		effect: "file.create"
		with: {
			path: "\(vars.root)/\(file)"
			front: [{mission_id: run.id}, {goal: vars.brief.problem}, {tree: vars.tree}]
			sections: [
				// Later missions are shown the first paragraph.
				{heading: "# Capability", text: strings.Join(strings.Fields(vars.proposal), " ")},
				for id in vars.order if vars.work[id].clean let plan = vars.plans[id] {
					heading: "## \(plan.name)"
					text: strings.Join([
						for a in plan.actions {"- action: \(a)"},
						for t in plan.verification_targets {"- target: \(t)"},
					], "\n")
				},
			]
		}
	}
	next: [
		{
			when:   !do.keep.out.same
			to:     "promote_gate"
			refuse: "\(file) exists, and is left as it is; approve with name=ANOTHER"
		},
		{to: "done", set: {learned: "promoted", capability_file: file}, say: "Commit \(file) to share it."},
	]
}

// What earlier missions promoted, as the stages before a plan offer it.
_capabilityText: [
	if vars.run_number == 0 for c in vars.capabilities {
		"Capability, to reuse if it fits: \((_clip & {#text: c.lead, #to: 200}).out) (\(c.path))"
	},
]
