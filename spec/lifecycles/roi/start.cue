package roi

states: start: {
	do: {
		checkout: effect: "git.checkout"
		tree: {effect: "git.changes", with: ignore: globs: settings.ignore}
		known: {effect: "doc.folder", with: {dir: checkout.out.root, folder: settings.capabilities}}
	}
	let given = [for key, _ in input if key == "plan" || key == "plan_file" {key}]
	let first = _rebrief & {
		#from: {
			revision: 1
			problem:  ""
			audience: ""
			constraints: []
			success_criteria: []
			non_goals: []
			assumptions: []
			open_questions: []
		}
		#patch: {input, problem: *input.goal | ""}
	}
	let begun = {
		root:         do.checkout.out.root
		base:         do.tree.out.tree
		tree:         do.tree.out.tree
		brief:        first.brief
		policy:       first.policy
		capabilities: do.known.out.documents
	}
	next: [
		{
			when:    input.goal == _|_ && len(given) == 0
			invalid: "a mission needs goal=TEXT, plan=TEXT or plan_file=FILE"
		},
		{when: len(given) > 1, invalid: "give plan or plan_file, not both"},
		{when: do.tree.out.problem != "", deny: "a mission needs a git checkout with a commit: \(do.tree.out.problem)"},
		{
			when: len(do.known.out.problems) > 0
			deny: [
				for problem in do.known.out.problems {"cannot read a capability: \(problem)"},
				"repair or remove it, and start again",
			]
		},
		{when: len(given) == 1, to: "intake", set: begun},
		{to: "source", set: begun, say: "goal: \(input.goal)"},
	]
}

states: intake: {
	do: read: _readPlan & {with: {
		if input.plan != _|_ {text: input.plan}
		if input.plan_file != _|_ {path: input.plan_file}
	}}
	let found = _normalized & {#read: do.read.out, #file: *input.plan_file | ""}
	next: [
		{when: !do.read.out.ok, deny: do.read.out.problem},
		{when: do.read.out.text !~ "\\S", deny: "\(*input.plan_file | "plan") is empty; write the plan there first"},
		{when: len(found.plans) == 0, to: "clarify", set: found.changes, say: found.report},
		{to: "outline", set: found.changes, say: found.report},
	]
}
