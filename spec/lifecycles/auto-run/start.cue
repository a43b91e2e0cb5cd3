package lifecycle

import (
	"list"
	paths "path"
	"strings"
)

states: locating: {
	doc: "Checks the input, and finds the plan from the top of the checkout."
	do: repo: effect: "git.checkout"
	let root = [if do.repo.out.root != "" {do.repo.out.root}, run.dir][0]
	let file = paths.Rel(root, paths.Resolve(run.dir, input.plan, "unix"), "unix")
	next: [
		{
			when:    settings.recipes[input.recipe] == _|_
			invalid: "there is no recipe \"\(input.recipe)\": the recipes are \(strings.Join([for n, _ in settings.recipes {n}], ", "))"
		},
		{
			when:    settings.adapters[input.adapter] == _|_
			invalid: "there is no adapter \"\(input.adapter)\": the adapters are \(strings.Join([for n, _ in settings.adapters {n}], ", "))"
		},
		{
			when:    strings.Join(_recipe.phases, " ") !~ "^(brainstorm )?(plan )?(seam )?work$"
			invalid: "recipe \(input.recipe) is faulty: its phases must be among brainstorm, plan, seam and work, in that order, and end with work"
		},
		{
			when:    input.review_plan && !list.Contains(_recipe.phases, "seam")
			invalid: "recipe \(input.recipe) has no seam at which to review a plan: leave that option out, or choose another recipe"
		},
		{to: "reading", set: {"root": root, source: file, plan: file}},
	]
}

states: reading: {
	doc: "Reads the plan, and makes this its only live run."
	do: {
		file: _statPlan
		text: {effect: "doc.markdown", with: {path: _planFile, sections: []}}
		graph: {effect: "graph.order", when: len(_recipe.units) > 0, with: nodes: _recipeList.nodes}
		claim: {effect: "claim.take", with: pool: "auto plan \(vars.source)"}
	}
	let fault = (_unusable & {#file: do.file.out.files[0]}).why
	let misordered = [for p in _recipeList.problems {p}, *do.graph.out.problem | ""][0]
	let title = [if do.text.out.title != "" {do.text.out.title}, strings.TrimSuffix(paths.Base(vars.plan, "unix"), ".md")][0]
	next: [
		{when: fault != "", invalid: "\(input.plan) is not a plan: it \(fault)"},
		{when: vars.plan =~ "(?i)(^|/)readme(\\.[a-z]+)?$", invalid: "\(input.plan) is not a plan: it is a README"},
		{when: misordered != "", invalid: "recipe \(input.recipe) is faulty: \(misordered)"},
		{
			when: !do.claim.out.granted
			deny: "\(vars.plan) already has a live run: see `machine status \(do.claim.out.blockers[0])`, or abort it"
		},
		{
			to: "beginning"
			set: {
				source_hash: [if input.source_hash != "" {input.source_hash}, do.file.out.files[0].hash][0]
				goal_intent: strings.SliceRunes(title, 0, list.Min([120, len(strings.Runes(title))]))
				units: _recipeList.units
				// A run of a fan-out belongs to whichever worker takes it up.
				beat: [if input.port == 0 {run.unix}, 0][0]
			}
		},
	]
}

states: beginning: next: [
	{when: _recipe.phases[0] == "brainstorm", to: "brainstorming", set: phase: "brainstorm"},
	{when: _recipe.phases[0] == "plan", to: "planning"},
	{to: "entering"},
]

_planFile: paths.Resolve(vars.root, vars.plan, "unix")
_statPlan: {effect: "file.stat", with: "paths": [_planFile]}

// Why a file cannot serve as a document, in words that follow its name; or "".
_unusable: {
	#file: _
	why: [
		if !#file.exists {"does not exist"},
		if #file.kind == "dir" {"is a folder"},
		if #file.kind != "file" {"is not a regular file"},
		if #file.blank {"is empty"},
		"",
	][0]
}
