package lifecycle

import (
	"list"
	"strconv"
	"strings"
)

states: classifying: {
	let known = [for s, _ in settings.recommender {s}]
	instruct: [
		vars.headline,
		"Classify it from this conversation and about two days of history, ignoring compaction summaries.",
		"Give one state, and your confidence from 0 to 1: \(strings.Join(known, ", ")).",
	]
	on: classify: {
		doc: "What the conversation calls for."
		data: {state!: string, confidence: *1 | number | string}

		// What is no number, such as nan, counts as 0.
		let typed = strings.TrimSpace("\(data.confidence)")
		let numeric = typed =~ #"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?$"#
		let sureness = list.Max([0, if numeric {list.Min([1, strconv.ParseFloat(typed, 64)])}])
		let named = *settings.aliases[data.state] | data.state
		let listed = list.Contains(known, named)
		let advice = {
			if listed {state: named, settings.recommender[named]}
			if !listed {
				state:           "unknown"
				ce_step:         null
				recipe_or_entry: null
				entry:           null
				is_spine:        false
				kind:            "skill"
			}
			confidence: sureness
			escalate:   !listed || sureness < settings.threshold
		}
		next: [
			{when: advice.escalate, to: "escalating", set: {recommendation: advice, ambiguity: {
				kind:     "choice"
				question: "Which of these fits the work?"
				options: [
					for s, row in settings.recommender {
						{label: s, run_id: null, description: "\(row.kind) \(row.recipe_or_entry)"}
					},
				]
			}}},
			{to: "recommending", set: {asked: true, recommendation: advice}},
		]
	}
}

states: escalating: _choice & {on: answer: {
	data: _
	next: [
		_unoffered & {#option: data.option},
		{to: "recommending", set: {
			_answered
			recommendation: {state: data.option, settings.recommender[data.option], confidence: 1, escalate: false}
		}},
	]
}}

states: recommending: {
	let entry = vars.recommendation.recipe_or_entry
	next: [
		{when: vars.recommendation.kind == "recipe", to: "goal_setting"},
		{to: "routed", say: [vars.headline, "Run `\(entry)`."], set: outcome: {action: "skill", command: entry}},
	]
}

states: goal_setting: {
	instruct: [
		"Write the goal to \(settings.goals)/SLUG.md, under a `# ` heading. " +
		"Recipe \(vars.recommendation.recipe_or_entry) starts from it; never use the harness's own /goal.",
		"Lead its criteria with the exit predicate: every unit terminal and no gating finding. " +
		"Make each one observable, and reachable without a person.",
	]
	on: goal: {
		doc: "The goal document is written."
		data: slug!: string
		let file = "\(settings.goals)/\(strings.TrimSuffix(data.slug, ".md")).md"
		do: stat: {effect: "file.stat", with: {dir: vars.root, paths: [file]}}
		next: [
			{when: data.slug !~ "^[^/.][^/]*$", invalid: "slug is the name of a file in \(settings.goals), not a path"},
			{
				when: do.stat.out.files[0].kind != "file" || do.stat.out.files[0].blank
				deny: "\(file) is missing or empty: write the goal there, then step goal again"
			},
			{to: "starting", set: [
				{path: ["plans"], value: [file]},
				{path: ["options", "recipe"], value: vars.recommendation.recipe_or_entry},
			]},
		]
	}
}
