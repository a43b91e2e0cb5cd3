package roi

import (
	"list"
	"strings"
)

_normalize: {
	doc:  "Show the plans that a text or file gives; with store=true, add them."
	last: true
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
	let found = _normalized & {#read: do.read.out, #file: *data.file | ""}
	next: [
		{when: !one, invalid: "give either text=TEXT or file=FILE"},
		{when: !do.read.out.ok, deny: do.read.out.problem},
		{when: do.read.out.text !~ "\\S", deny: "\(*data.file | "text") is empty; write the plan there first"},
		{when: !data.store, say: list.Concat([found.report, [for w in found.warnings {"warning: \(w)"}]])},
		{when: len(found.plans) == 0, deny: found.warnings},
		{to: "outline", set: found.changes, say: found.report},
	]
}

// What the result #read of _readPlan comes to: plans, words about them, and the changes that store them.
_normalized: {
	#read: _

	// Where the text is, or "" if it was pasted.
	#file: string
	let steps = #read.steps
	let kind = [
		for tool in ["claude", "codex", "copilot", "cursor", "ce"] if #read.text =~ "(?i)\\b\(tool)\\b" {tool},
		"inline",
	][0]

	let lastNumber = _lastPlanNumber
	let lastWave = list.Max([0, for p in vars.plans {p.wave}])
	plans: [for i, step in steps {
		id: "p\(lastNumber+i+1)"
		name: (_clip & {#text: step.name, #to: 72}).out
		revision: 1
		status:   "planned"
		scope: [
			if #file != "" && step.first == 0 {"see \(#file)"},
			if #file != "" && step.detail != "" {"see \(#file), lines \(step.first) to \(step.last)"},
			step.detail,
		][0]
		wave:                 lastWave + i + 1
		actions:              step.actions
		verification_targets: step.checks
		inputs: ["plan_intake:\(kind)"]
		dependencies: []
		source_contract_refs: []
		requires_source_contract_check: false
	}]

	let targets = (_union & {#of: [for step in steps {step.checks}]}).out
	let unchecked = [for p in plans if len(p.verification_targets) == 0 {p.id}]
	let ticked = [for i, step in steps if step.ticked {plans[i].id}]
	let planLike = len(steps) > 0 || #read.headed
	report: [
		"source_kind: \(kind)",
		if planLike {"confidence: medium"},
		if !planLike {"confidence: low"},
		"requires_verification_targets: \(len(unchecked) > 0)",
		for p in plans {"plan \(p.id), wave \(p.wave): \(p.name)"},
		for t in list.Take(targets, 8)
		let holders = [for p in plans if list.Contains(p.verification_targets, t) {p.id}] {
			"target: \((_clip & {#text: t, #to: 100}).out) (\((_few & {#of: holders}).out))"
		},
		if len(targets) > 8 {"and \(len(targets)-8) more targets"},
	]
	warnings: [
		if len(steps) == 0 {"the text yields no plan: write each step as a list item or subheading under `## Plan`"},
		if len(unchecked) > 0 {
			"no command in the text checks \((_few & {#of: unchecked}).out): give each verification_targets"
		},
		if len(ticked) > 0 {
			"ticked in the text: \((_few & {#of: ticked}).out); drop what is done with `plan_revise status=superseded`"
		},
		if #read.over > 0 {"a text gives \(_mostPlans) plans at most; steps left out after those: \(#read.over)"},
		if len(#read.repeated) > 0 {"left out as repeats: \((_few & {#of: #read.repeated}).out)"},
		if len(#read.unused) > 0 {"not read as steps or checks: the items under \((_few & {#of: #read.unused}).out)"},
	]

	let patched = _rebrief & {
		#from: vars.brief
		#patch: {
			for key, items in #read.lists {(key): (_union & {#of: [vars.brief[key], items]}).out}
			success_criteria: (_union & {#of: [vars.brief.success_criteria, #read.criteria, #read.checks]}).out
			problem: [
				if vars.brief.problem != "" {vars.brief.problem},
				if #read.title != "" {#read.title},
				if len(steps) > 0 {"Carry out the \(kind) plan"},
				(_clip & {#text: strings.TrimSpace(#read.text), #to: 400}).out,
			][0]
			if run.state != "intake" {revision: vars.brief.revision + 1}
		}

		// Text that gives no plan is the problem, however little of it the brief keeps.
		if len(steps) == 0 {#also: #read.text}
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
