package lifecycle

import (
	"list"
	paths "path"
	"strings"
)

states: locating: {
	doc: "Checks the input, and finds the plan from the top of the checkout."
	do: repo: effect: "git.checkout"

	let recipes = [for n, _ in settings.recipes {n}]
	let adapters = [for n, _ in settings.adapters {n}]
	let top = [if do.repo.out.root != "" {do.repo.out.root}, run.dir][0]
	let file = paths.Rel(top, paths.Resolve(run.dir, input.plan, "unix"), "unix")
	next: [
		{
			when:    !list.Contains(recipes, input.recipe)
			invalid: "there is no recipe \"\(input.recipe)\": the recipes are \(strings.Join(recipes, ", "))"
		},
		{
			when:    !list.Contains(adapters, input.adapter)
			invalid: "there is no adapter \"\(input.adapter)\": the adapters are \(strings.Join(adapters, ", "))"
		},
		{
			when:    strings.Join(_recipe.phases, " ") !~ "^(brainstorm )?(plan )?(seam )?work$"
			invalid: "recipe \(input.recipe) is faulty: " +
				"its phases must be among brainstorm, plan, seam and work, in that order, and end with work"
		},
		{
			when:    input.review_plan && !list.Contains(_recipe.phases, "seam")
			invalid: "recipe \(input.recipe) has no seam at which to review a plan: " +
				"leave that option out, or choose another recipe"
		},
		{to: "reading", set: {root: top, source: file, plan: file}},
	]
}

states: reading: {
	doc: "Reads the plan, and makes this its only live run."
	let file = do.stat.out.files[0]
	let listed = _unitList & {#ids: _recipe.units, #needs: _recipe.depends_on}
	do: {
		stat: _statPlan & {then: [
			{when: file.kind != "file" || file.blank, invalid: "\(input.plan) is not a plan: it \(_flaw[file.kind])"},
			{when: vars.plan =~ "(?i)(^|/)readme(\\.[a-z]+)?$", invalid: "\(input.plan) is not a plan: it is a README"},
			{when: len(listed.problems) > 0, invalid: "recipe \(input.recipe) is faulty: \(listed.problems[0])"},
		]}
		text: {effect: "doc.markdown", with: {path: paths.Resolve(vars.root, vars.plan, "unix"), sections: []}}
		graph: {
			effect: "graph.order"
			when:   len(_recipe.units) > 0
			with: nodes: listed.nodes
			then: [{when: graph.out.problem != "", invalid: "recipe \(input.recipe) is faulty: \(graph.out.problem)"}]
		}
		claim: {effect: "claim.take", with: pool: "auto plan \(vars.source)"}
	}

	let stem = strings.TrimSuffix(paths.Base(vars.plan, "unix"), ".md")
	let title = [if do.text.out.title != "" {do.text.out.title}, stem][0]
	next: [
		{
			when: !do.claim.out.granted
			deny: "\(vars.plan) already has a live run: see `machine status \(do.claim.out.blockers[0])`, or abort it"
		},
		{to: "beginning", set: {
			goal_intent: strings.SliceRunes(title, 0, list.Min([120, len(strings.Runes(title))]))
			units: listed.units
			if input.source_hash != "" {source_hash: input.source_hash}
			if input.source_hash == "" {source_hash: file.hash}

			// A run of a fan-out belongs to whichever worker takes it up.
			if input.port == 0 {beat: run.unix}
		}},
	]
}

states: beginning: next: [
	{when: _recipe.phases[0] == "brainstorm", to: "brainstorming", set: phase: "brainstorm"},
	{when: _recipe.phases[0] == "plan", to: "planning"},
	{to: "entering"},
]
