package lifecycle

import (
	"list"
	paths "path"
	"regexp"
	"strings"
)

states: locating: {
	doc: "Checks the input, and finds the plan from the top of the checkout."
	do: repo: effect: "git.checkout"

	let recipes = [for n, _ in settings.recipes {n}]
	let adapters = [for n, _ in settings.adapters {n}]
	let twice = (*input.workflow | input.recipe) != input.recipe || (*input.backend | input.adapter) != input.adapter
	let top = [if do.repo.out.root != "" {do.repo.out.root}, run.dir][0]
	let file = paths.Rel(top, paths.Resolve(run.dir, input.plan, "unix"), "unix")
	next: [
		{
			when:    twice
			invalid: "workflow is another name for recipe, and backend for adapter: give one of each pair"
		},
		{
			when:    !list.Contains(recipes, input.recipe)
			invalid: "there is no recipe \"\(input.recipe)\": the recipes are \(strings.Join(recipes, ", ")); " +
				"add your own in .machine/auto-run.cue"
		},
		{
			when:    !list.Contains(adapters, input.adapter)
			invalid: "there is no adapter \"\(input.adapter)\": the adapters are \(strings.Join(adapters, ", "))"
		},
		{when: len(_recipeFaults) > 0, invalid: "recipe \(input.recipe) is faulty: \(_recipeFaults[0])"},
		{
			when: len(_rivalBuilds) > 0 && do.repo.out.head == ""
			deny: "recipe \(input.recipe) builds its rivals in git worktrees: make a commit first"
		},
		{
			when:    input.review_plan && !list.Contains(_phases, "seam")
			invalid: "recipe \(input.recipe) has no seam at which to review a plan: " +
				"leave that option out, or choose another recipe"
		},
		{to: "reading", set: {root: top, source: file, plan: file}},
	]
}

states: reading: {
	doc: "Reads the plan, and makes this its only live run."
	let file = do.stat.out.files[0]
	let stem = strings.TrimSuffix(paths.Base(vars.plan, "unix"), paths.Ext(vars.plan, "unix"))
	do: {
		stat: _statPlan & {then: [
			{when: file.kind != "file" || file.blank, invalid: "\(input.plan) is not a plan: it \(_flaw[file.kind])"},
			{when: vars.plan =~ "(?i)(^|/)readme(\\.[a-z]+)?$", invalid: "\(input.plan) is not a plan: it is a README"},
		]}
		text: {effect: "doc.markdown", with: {path: paths.Resolve(vars.root, vars.plan, "unix"), sections: []}}
		graph: {
			effect: "graph.order"
			when:   len(_fixedUnits.nodes) > 0
			with: nodes: _fixedUnits.nodes
			then: [{when: graph.out.problem != "", invalid: "recipe \(input.recipe) is faulty: \(graph.out.problem)"}]
		}
		// The original stores no plan's path, but names a run for its plan and day.
		original: _originalRuns & {
			let named = "^\(regexp.QuoteMeta(stem))-[0-9]{4}-[0-9]{2}-[0-9]{2}(-[0-9]{6})?$"
			let live = [for f in original.out.files if f.values.id =~ named {f}]
			then: [{
				when: len(live) > 0
				deny: "\(vars.plan) has a live run of the original auto, \(live[0].values.id): " +
					"finish or abort it there, or remove \(live[0].path)"
			}]
		}
		claim: {effect: "claim.take", with: pool: "auto plan \(vars.source)"}
	}
	fail: "unread"

	let title = [if do.text.out.title != "" {do.text.out.title}, stem][0]
	next: [
		{
			when: !do.claim.out.granted
			deny: "\(vars.plan) already has a live run: see `machine status \(do.claim.out.blockers[0])`, or abort it"
		},
		{to: "beginning", set: {
			goal_intent: strings.SliceRunes(title, 0, list.Min([120, len(strings.Runes(title))]))
			units: _fixedUnits.units
			(_nextGate & {#among: ["plan", "work"]}).set
			rival_plans: _rivalPlans
			if len(_rivalPlans) > 0 {(_drafting & {#id: _rivalPlans[0]}).set}
			if input.source_hash != "" {source_hash: input.source_hash}
			if input.source_hash == "" {source_hash: file.hash}

			// A run of a fan-out belongs to whichever worker takes it up.
			if input.port == 0 {beat: run.unix}
		}},
	]
}

states: unread: next: [{deny: "\(input.plan) was not started: \(*run.error | "")"}]

states: beginning: next: [
	{when: _recipe.phases[0] == "brainstorm", to: "brainstorming", set: phase: "brainstorm"},
	{when: _recipe.phases[0] == "plan", to: "planning"},
	{to: "entering"},
]
