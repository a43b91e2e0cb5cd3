package lifecycle

import (
	"list"
	paths "path"
	"strings"
)

states: parsing: {
	doc: "Reads the arguments, which win over detection."
	let typed = strings.TrimSpace(input.args)
	let parsed = do.parse.out
	let phrase = strings.Join(parsed.words, " ")
	do: {
		// A document's name may hold what looks like options or quotes.
		whole: {
			effect: "file.stat"
			when:   typed =~ _document
			with: "paths": [typed]
			then: [{when: whole.out.files[0].exists, to: "resolving", set: plans: [typed]}]
		}
		parse: {effect: "args.parse", with: {line: typed, options: _options}}
		stat: {effect: "file.stat", with: "paths": [phrase]}
	}
	fail: "undetected"

	let kind = do.stat.out.files[0].kind
	let documents = len([for w in parsed.words if w =~ _document {w}])
	let hasRecipe = parsed.values.recipe != _|_
	let fanout = phrase =~ #"^fanout($| \S*/)"# || phrase =~ "^fanout " && documents > 0
	let several = kind != "file" && documents > 1 && documents == len(parsed.words)

	// A path that is mistyped is a mistake to report. A source file or a folder's bare name is something to plan.
	let looksLikePlan = phrase =~ #"(?i)^\S*(/.*)?\.md$"# || kind == "dir" && phrase =~ "/"
	let fileAsPlan = kind == "file" && (phrase =~ _document || len(parsed.values) > 0)
	let plan = hasRecipe || looksLikePlan || fileAsPlan

	let given = {
		options: {for k, v in parsed.values if k != "intent" {(k): v}}
		intent: *parsed.values.intent | ""
	}
	next: [
		{when: phrase != "" && !fanout && !several && !plan, to: "tidying", set: request: typed},
		{when: parsed.problem != "", invalid: parsed.problem},
		{when: phrase == "" && hasRecipe, invalid: "--recipe needs a plan: args='PLAN --recipe NAME'"},
		{when: phrase == "", to: "tidying", set: given},
		{when: fanout && len(parsed.words) == 1, invalid: "fanout needs plans: args='fanout PLAN…'"},
		{when: several, invalid: "one run takes one plan: for several, use args='fanout PLAN…'"},
		{when: fanout, to: "resolving", set: {given, plans: list.Drop(parsed.words, 1), confirmed: true}},
		{to: "resolving", set: {given, plans: [phrase]}},
	]
}

// The name of a file that may be a plan.
_document: #"(?i)\.(md|markdown|txt)$"#

_options: {
	"--recipe": key:  "recipe"
	"--adapter": key: "adapter"
	"--goal": key:    "goal"
	"--intent": key:  "intent"
	"--review-plan": {key: "review_plan", value: true}
	auto: {key: "review_plan", value: false}
}

states: resolving: {
	doc: "Reads each path from here, or else from the top, which is how plans are printed."
	do: {
		here: {effect: "file.stat", with: "paths": vars.plans}
		top: {effect: "file.stat", with: {dir: vars.root, "paths": vars.plans}}
	}
	fail: "undetected"
	let resolved = [
		for i, p in vars.plans
		let from = [if !do.here.out.files[i].exists && do.top.out.files[i].exists {vars.root}, run.dir][0] {
			paths.Rel(vars.root, paths.Resolve(from, p, "unix"), "unix")
		},
	]
	let distinct = [for i, p in resolved if !list.Contains(list.Take(resolved, i), p) {p}]
	next: [{to: "tidying", set: plans: distinct}]
}
