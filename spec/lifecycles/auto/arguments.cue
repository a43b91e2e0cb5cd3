package lifecycle

import (
	"list"
	paths "path"
	"strings"
)

states: arriving: {
	doc: "Reads the arguments, which win over detection."
	do: {
		repo: effect: "git.checkout"
		parse: {effect: "args.parse", when: _typed != "", with: {line: _typed, options: _options}}
		files: {effect: "file.stat", when: _typed != "", with: "paths": [_typed, phrase]}
		// A path is read from here, or else from the top, which is how plans are printed.
		here: {effect: "file.stat", when: len(given) > 0, with: "paths": given}
		top: {effect: "file.stat", when: len(given) > 0, with: {dir: root, "paths": given}}
		routers: {effect: "run.query", when: !input.detect, with: {lifecycles: [name], finished: false, brief: true}}
	}
	fail: "undetected"

	let place = do.repo.out
	let root = [if place.root != "" {place.root}, run.dir][0]
	let parsed = *do.parse.out | {words: [], values: {}, problem: ""}
	let phrase = strings.Join(parsed.words, " ")
	let whole = _typed =~ _document && (*do.files.out.files[0].exists | false)
	let documents = [for w in parsed.words if w =~ _document {w}]
	let fanout = !whole && (phrase == "fanout" || phrase =~ "^fanout " && (len(documents) > 0 || phrase =~ "^fanout \\S*/"))

	// A path that is mistyped is a mistake to report. A source file or a folder's bare name is something to plan.
	let kind = *do.files.out.files[1].kind | ""
	let several = !whole && kind != "file" && len(documents) > 1 && len(documents) == len(parsed.words)
	let named = whole || several || phrase != "" && (parsed.values.recipe != _|_ ||
	phrase =~ "(?i)^\\S*(/.*)?\\.md$" ||
	kind == "file" && (phrase =~ _document || len(parsed.values) > 0) ||
	kind == "dir" && phrase =~ "/")
	let freeform = phrase != "" && !fanout && !named
	let given = [if fanout {list.Drop(parsed.words, 1)}, if whole {[_typed]}, if named {[phrase]}, []][0]
	let found = {
		"root": root, main: place.main, head: place.head, branch: place.branch
		options: {for k, v in parsed.values if k != "intent" && !whole {(k): v}}
		intent: *parsed.values.intent | ""
		plans: [for p, _ in {
			for i, p in given
			let from = [if !do.here.out.files[i].exists && do.top.out.files[i].exists {root}, run.dir][0] {
				(paths.Rel(root, paths.Resolve(from, p, "unix"), "unix")): true
			}
		} {p}]
		if do.routers.out != _|_ {earlier: [for r in do.routers.out.runs if r.phase == "waiting" || r.phase == "interrupted" {id: r.id, resume: r.state =~ _underWay}]}
		if freeform {request: _typed}
		if fanout {confirmed: true}
	}
	next: [
		{when: !freeform && !whole && parsed.problem != "", invalid: parsed.problem},
		{when: fanout && len(given) == 0, invalid: "fanout needs plans: args='fanout PLAN…'"},
		{when: several, invalid: "one run takes one plan: for several, use args='fanout PLAN…'"},
		{when: phrase == "" && parsed.values.recipe != _|_, invalid: "--recipe needs a plan: args='PLAN --recipe NAME'"},
		{to: "tidying", set: found},
	]
}

_typed: strings.TrimSpace(input.args)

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

states: tidying: {
	doc: "Dismisses each earlier router that is unanswered, and completes a fan-out that was interrupted."
	do: step: {effect: "run.step", when: len(vars.earlier) > 0, with: {
		id: vars.earlier[0].id
		if !vars.earlier[0].resume {event: "dismiss"}
	}}
	fail: "passing"
	let other = do.step.out
	let rest = {earlier: list.Drop(vars.earlier, 1)}
	next: [
		{when: len(vars.earlier) == 0 && vars.request != "", to: "handing_over"},
		{when: len(vars.earlier) == 0 && len(vars.plans) == 0, to: "detecting"},
		{when: len(vars.earlier) == 0, to: "surveying"},
		{
			when: vars.earlier[0].resume
			to:   "tidying"
			say:  "Resumed \(other.id), whose fan-out was interrupted: see `machine return \(other.id)`."
			set:  rest
		},
		{to: "tidying", set: rest},
	]
}

states: passing: next: [{to: "tidying", say: "Left \(vars.earlier[0].id) alone: \(*run.error | "")", set: earlier: list.Drop(vars.earlier, 1)}]

states: handing_over: {
	let line = "\(settings.planner) \(vars.request)"
	next: [{to: "routed", say: "Run `\(line)` and end the turn.", set: {
		headline: [if vars.headline != "" {vars.headline}, "There is a request to plan."][0]
		outcome: {action: "plan", command: line}
	}}]
}
