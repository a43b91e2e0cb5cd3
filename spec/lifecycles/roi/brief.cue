package roi

import (
	"list"
	"strings"
)

states: clarify: {
	may_stop: true
	instruct: [
		_briefText,
		for w in vars.warnings {"Warning: \(w)"},
		"The plan text gave nothing to work on. Settle the problem and its success criteria with the operator,",
		"and record them with `brief_revise`. Make no plan while a question of scope is open.",
	]
	on: {
		_planning

		// Here its last branch moves on.
		brief_revise: _reviseBrief & {next: [_, {to: "source"}]}
		plan_revise: false
	}
}

states: source: {
	instruct: [
		_briefText,
		for line in _capabilityText {line},
		"Find the code and documents that own this behaviour, and record what you learn with `research_record`.",
		"Make no plan while a question of scope is open (settle it with `brief_revise`) or those seams are unexamined.",
		"To go straight to plans, step `plan_generate`; \(_shapeOf.plan_generate)",
		"If next_actions ever looks wrong, tell the operator; do not work round it.",
	]
	on: {
		_planning

		// Here its last branch moves on.
		research_record: _research & {next: [_, {to: "outline"}]}
		plan_revise: false
	}
}

_research: {
	doc: "Record what research found."
	data: {
		#Addressed
		findings!: #Texts
		artifact_refs: [...#Text]
	}
	do: artifacts: _statRefs & {#refs: data.artifact_refs}
	let absent = _absent & {#stat: do.artifacts.out}
	next: [
		{when: absent.any, deny: absent.text},
		{set: findings: list.Concat([vars.findings, data.findings, [for ref in data.artifact_refs {"see \(ref)"}]])},
	]
}

#BriefDetail: {
	audience?: string
	constraints?: [...#Text]
	success_criteria?: [...#Text]
	non_goals?: [...#Text]
	assumptions?: [...#Text]
	open_questions?: [...#Text]
}

_reviseBrief: {
	doc: "Replace fields of the brief."
	data: {
		#Addressed
		problem?: #Text
		#BriefDetail
	}
	let revised = _rebrief & {#from: vars.brief, #patch: {data, revision: vars.brief.revision + 1}}
	next: [
		{
			when: len([for key, _ in data if key != "mission_id" {key}]) == 0
			invalid: "name a field to change, such as success_criteria=TEXT"
		},
		{
			set: {brief: revised.brief, policy: revised.policy}
			say: [
				"brief_revision: \(revised.brief.revision)",
				if revised.asked != revised.policy {
					"The policy stays strict: only the operator relaxes it, after policy_relax."
				},
			]
		},
	]
}

// The brief #from with its fields as #patch has them, the policy that it asks for, and the one that follows.
_rebrief: {
	#from:  _
	#patch: _

	// More text that may ask for the strict policy.
	#also: *"" | string
	brief: {for key, old in #from {(key): *#patch[key] | old}}

	let marks = "(?i)graduation_mode:|a-grade[- ]domain|ax(→|->)5|maturity[ _]iteration|row a closure"
	asked: [
		for c in brief.constraints for p in ["strict", "default"] if c =~ "(?i)^\\s*verification_policy:\\s*\(p)" {p},
		for c in brief.constraints if c =~ marks {"strict"},
		if brief.problem =~ marks || #also =~ marks {"strict"},
		"default",
	][0]

	// No brief relaxes a strict policy.
	policy: {default: asked, strict: "strict"}[vars.policy]
}

_briefText: strings.Join([
	"Goal: \(vars.brief.problem)",
	if vars.brief.audience != "" {"Audience: \(vars.brief.audience)"},
	for text in vars.brief.success_criteria {"Success: \(text)"},
	for text in vars.brief.constraints {"Constraint: \(text)"},
	for text in vars.brief.non_goals {"Not a goal: \(text)"},
	for text in vars.brief.assumptions {"Assumed: \(text)"},
	for text in vars.brief.open_questions {"Open question: \(text)"},
], "\n")
