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
			with: "paths": [typed, strings.TrimPrefix(typed, "@")]
			then: [{when: len(whole.out.present) > 0, to: "resolving", set: plans: [typed]}]
		}
		parse: {effect: "args.parse", with: {line: typed, options: _options}}
		stat: {effect: "file.stat", with: "paths": [strings.TrimPrefix(phrase, "@")]}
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

	// A plan with a mistyped option is a mistake too. Prose that only mentions an option is not.
	let lead = strings.Join(list.Take(parsed.words, parsed.sound), " ")
	let afterPlan = lead =~ _document && (parsed.sound == 1 || lead =~ #"^\S*/"#)
	let mistyped = parsed.problem != "" && afterPlan || parsed.misspelt && (lead == "" || lead =~ _document)
	let undashed = phrase =~ #"(?i)^\S+\.(md|markdown|txt)( ([–—]\pL|[a-z_]+=)\S*( \S+)?)+$"#

	let first = *parsed.words[0] | ""
	let steered = _verbs[first] != _|_ && !hasRecipe
	let given = {
		options: {for k, v in parsed.values if k != "intent" {(k): v}}
		intent: *parsed.values.intent | ""
	}
	next: [
		{when: mistyped, invalid: parsed.problem},
		{when: undashed, invalid: "an option starts with two hyphens: args='\(parsed.words[0]) --recipe NAME'"},
		{when: typed == "continue" || typed == "resume", to: "tidying", set: resuming: true},
		{when: steered && typed == first, invalid: "\(first) needs a run: args='\(first) RUN'"},
		{
			when: steered && len(parsed.words) > 1 && !plan
			to:   "addressing"
			set: {verb: first, operands: list.Drop(parsed.words, 1), request: typed}
		},
		{
			when: typed =~ #"^\S+-\d{4}-\d\d-\d\d(-\d{6})?$"# && kind == "none"
			to:   "addressing"
			set: {verb: "continue", operands: [typed], request: "continue \(typed)"}
		},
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
	"--recipe": key:   "recipe"
	"--adapter": key:  "adapter"
	"--workflow": key: "recipe"
	"--backend": key:  "adapter"
	"--goal": key:     "goal"
	"--intent": key:   "intent"
	"--review-plan": {key: "review_plan", value: true}
	auto: {key: "review_plan", value: false}
}

states: resolving: {
	doc: "Reads each path from here, or else from the top, which is how plans are printed."
	let from = [if vars.pinned {vars.root}, run.dir][0]

	// A coding agent's prompt marks a file with @.
	let readings = [for p in vars.plans {[
		for name in [p, strings.TrimPrefix(p, "@")] for dir in [from, vars.root] {paths.Resolve(dir, name, "unix")},
	]}]
	do: stat: {effect: "file.stat", with: "paths": [for path, _ in {for r in readings for p in r {(p): true}} {path}]}
	fail: "undetected"
	let resolved = [for r in readings {
		paths.Rel(vars.root, [for p in r if list.Contains(do.stat.out.present, p) {p}, r[2]][0], "unix")
	}]
	let distinct = [for i, p in resolved if !list.Contains(list.Take(resolved, i), p) {p}]
	next: [{to: "tidying", set: plans: distinct}]
}
