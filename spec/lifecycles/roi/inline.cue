package roi

import (
	"list"
	"regexp"
	"strings"
)

_readPlan: {
	let checks = "verification|validation|acceptance|tests?|oracles?|checks?"
	effect: "doc.lists"
	with: {
		lists: [
			{name: "actions", headings: "^((implementation )?plan|steps|tasks|phases|waves)(:|$)", lead: true},
			{name: "targets", headings: "^(\(checks))( (criteria|plan|steps|targets|commands))?$", prefix: "(\(checks)):"},
			{name: "constraints", headings: "^constraints$"},
			{name: "assumptions", headings: "^assumptions$"},
		]
		marker: "(step|task|phase|wave)\\s*\\d+\\s*([:.)-]|$)"
		limit:  12
	}
}

// What the result #read of _readPlan, on the text called #name, comes to.
_normalized: {
	#read: _
	#name: string
	let steps = #read.lists.actions.items
	let targets = #read.lists.targets.items
	let lastWave = list.Max([0, for p in vars.plans {p.wave}])

	unusable: !#read.ok || #read.text !~ "\\S"
	problem: [if !#read.ok {#read.problem}, "\(#name) is empty; write the plan there first"][0]
	source_kind: [for kind in ["claude", "codex", "copilot", "cursor", "ce"] if #read.text =~ "(?i)\\b\(kind)\\b" {kind}, "inline"][0]
	plans: [for i, action in steps {
		let title = regexp.ReplaceAll("[.;]$", action, "")
		id: "p\(_lastPlanNumber+i+1)"
		name: [if len(strings.Runes(title)) > 72 {"Plan \(i+1)"}, title][0]
		revision: 1
		status:   "planned"
		scope:    ""
		wave:     lastWave + i + 1
		actions: [action]
		verification_targets: targets
		inputs: ["plan_intake:\(source_kind)"]
		dependencies: []
		source_contract_refs: []
		requires_source_contract_check: false
	}]
	warnings: [
		if len(steps) == 0 {"the text yields no plan: write each step as a list item, first or under `## Plan`"},
		if len(steps) > 0 && len(targets) == 0 {"the text has no verification targets: give each plan some when you orient it"},
		for d in #read.dropped {
			"dropped \"\(d.text)\": " + {
				heading:   "\"\(d.heading)\" is no heading for steps or checks"
				code:      "it is in a code block, not a list"
				duplicate: "it is a duplicate"
				limit:     "a list holds 12 items at most"
			}[d.reason]
		},
	]
	report: strings.Join([
		"source_kind: \(source_kind)",
		"confidence: \([if len(steps) > 0 || #read.lists.actions.headed {"medium"}, "low"][0])",
		"requires_verification_targets: \(len(steps) > 0 && len(targets) == 0)",
		for p in plans {"plan \(p.id), wave \(p.wave): \(p.name)"},
		for t in targets {"target: \(t)"},
	], "\n")

	let patched = _rebrief & {
		#from: vars.brief
		#patch: {
			for key, from in {constraints: "constraints", assumptions: "assumptions", success_criteria: "targets"} {
				(key): (_union & {#of: [vars.brief[key], #read.lists[from].items]}).out
			}
			if vars.brief.problem == "" {
				problem: [if len(steps) > 0 {"Carry out the \(source_kind) plan"}, strings.TrimSpace(#read.text)][0]
			}
			if run.state != "intake" {revision: vars.brief.revision + 1}
		}
	}
	changes: [
		for p in plans for c in (_store & {#plan: p, #orientation: "none"}).out {c},
		for c in _endLiveRun {c},
		{path: ["order"], value: list.Concat([vars.order, [for p in plans {p.id}]])},
		{path: ["warnings"], value: warnings},
		{path: ["brief"], value: patched.brief},
		{path: ["policy"], value: patched.policy},
	]
}

_warningsText: strings.Join([for w in vars.warnings {"Warning: \(w)\n"}], "")

states: intake: {
	do: read: _readPlan & {with: {
		if input.plan != _|_ {text: input.plan}
		if input.plan_file != _|_ {path: input.plan_file}
	}}
	let found = _normalized & {#read: do.read.out, #name: [if input.plan_file != _|_ {input.plan_file}, "plan"][0]}
	next: [
		{when: found.unusable, deny: found.problem},
		{when: len(found.plans) == 0, to: "clarify", set: found.changes, say: found.report},
		{to: "outline", set: found.changes, say: found.report},
	]
}

_normalize: {
	doc: "Show the plans that a text or file gives; with store=true, add them."
	data: {
		text?: string
		file?: string
		store: *false | bool
	}
	let one = (data.text != _|_) != (data.file != _|_)
	do: read: _readPlan & {
		when: one
		with: {
			if data.text != _|_ {text: data.text}
			if data.file != _|_ {path: data.file}
		}
	}
	let found = _normalized & {#read: do.read.out, #name: [if data.file != _|_ {data.file}, "text"][0]}
	next: [
		{when: !one, invalid: "give either text=TEXT or file=FILE"},
		{when: found.unusable, deny: found.problem},
		{when: !data.store, say: strings.Join([found.report, for w in found.warnings {"warning: \(w)"}], "\n")},
		{when: len(found.plans) == 0, deny: strings.Join(found.warnings, "\n")},
		{to: "outline", set: found.changes, say: found.report},
	]
}
