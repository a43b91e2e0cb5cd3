package roi

import (
	"list"
	"regexp"
	"strings"
)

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
	let found = _normalized & {#read: do.read.out}
	next: [
		{when: !one, invalid: "give either text=TEXT or file=FILE"},
		{when: !do.read.out.ok, deny: do.read.out.problem},
		{when: do.read.out.text !~ "\\S", deny: "\(*data.file | "text") is empty; write the plan there first"},
		{when: !data.store, say: list.Concat([found.report, [for w in found.warnings {"warning: \(w)"}]])},
		{when: len(found.plans) == 0, deny: found.warnings},
		{to: "outline", set: found.changes, say: found.report},
	]
}

_readPlan: {
	let checks = "verification|validation|acceptance|tests?|oracles?|checks?"
	effect: "doc.lists"
	with: {
		lists: [
			{name: "actions", headings: "^((implementation )?plan|steps|tasks|phases|waves)(:|$)", lead: true},
			{
				name:     "targets"
				headings: "^(\(checks))( (criteria|plan|steps|targets|commands))?$"
				prefix:   "(\(checks)):"
			},
			{name: "constraints", headings: "^constraints$"},
			{name: "assumptions", headings: "^assumptions$"},
		]
		marker: "(step|task|phase|wave)\\s*\\d+\\s*([:.)-]|$)"
		limit:  12
	}
}

// What the result #read of _readPlan comes to: plans, words about them, and the changes that store them.
_normalized: {
	#read: _
	let steps = #read.lists.actions.items
	let targets = #read.lists.targets.items
	let unchecked = len(steps) > 0 && len(targets) == 0
	let kind = [
		for tool in ["claude", "codex", "copilot", "cursor", "ce"] if #read.text =~ "(?i)\\b\(tool)\\b" {tool},
		"inline",
	][0]

	let lastWave = list.Max([0, for p in vars.plans {p.wave}])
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
		inputs: ["plan_intake:\(kind)"]
		dependencies: []
		source_contract_refs: []
		requires_source_contract_check: false
	}]

	let planLike = len(steps) > 0 || #read.lists.actions.headed
	report: [
		"source_kind: \(kind)",
		if planLike {"confidence: medium"},
		if !planLike {"confidence: low"},
		"requires_verification_targets: \(unchecked)",
		for p in plans {"plan \(p.id), wave \(p.wave): \(p.name)"},
		for t in targets {"target: \(t)"},
	]
	warnings: [
		if len(steps) == 0 {"the text yields no plan: write each step as a list item, first or under `## Plan`"},
		if unchecked {"the text has no verification targets: give each plan some when you orient it"},
		for d in #read.dropped {
			"dropped \"\(d.text)\": " + {
				heading:   "\"\(d.heading)\" is no heading for steps or checks"
				code:      "it is in a code block, not a list"
				duplicate: "it is a duplicate"
				limit:     "a list holds 12 items at most"
			}[d.reason]
		},
	]

	let patched = _rebrief & {
		#from: vars.brief
		#patch: {
			constraints: (_union & {#of: [vars.brief.constraints, #read.lists.constraints.items]}).out
			assumptions: (_union & {#of: [vars.brief.assumptions, #read.lists.assumptions.items]}).out
			success_criteria: (_union & {#of: [vars.brief.success_criteria, targets]}).out
			if vars.brief.problem == "" && len(steps) > 0 {problem: "Carry out the \(kind) plan"}
			if vars.brief.problem == "" && len(steps) == 0 {problem: strings.TrimSpace(#read.text)}
			if run.state != "intake" {revision: vars.brief.revision + 1}
		}
	}
	changes: [
		for p in plans for change in (_store & {#plan: p, #orientation: "none"}).out {change},
		for change in _endLiveRun {change},
		{path: ["order"], value: list.Concat([vars.order, [for p in plans {p.id}]])},
		{path: ["warnings"], value: warnings},
		{path: ["brief"], value: patched.brief},
		{path: ["policy"], value: patched.policy},
	]
}
