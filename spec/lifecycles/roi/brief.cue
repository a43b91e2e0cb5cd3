package roi

import (
	"list"
	"strings"
)

#BriefDetail: {
	audience?: string
	constraints?: [...#Text]
	success_criteria?: [...#Text]
	non_goals?: [...#Text]
	assumptions?: [...#Text]
	open_questions?: [...#Text]
}

// The brief #from with the fields of #patch, and the policy that follows. No brief relaxes a strict one.
_rebrief: {
	#from:  _
	#patch: _
	brief: {
		for k, v in #from if #patch[k] == _|_ {(k): v}
		#patch
	}
	let marks = "(?i)graduation_mode:|a-grade[- ]domain|ax(→|->)5|maturity[ _]iteration|row a closure"
	asked: [
		for c in brief.constraints for p in ["strict", "default"] if c =~ "(?i)^\\s*verification_policy:\\s*\(p)" {p},
		for text in list.Concat([brief.constraints, [brief.problem]]) if text =~ marks {"strict"},
		"default",
	][0]
	policy: [if _strict {"strict"}, asked][0]
}

_briefText: strings.Join([
	"Goal: \(vars.brief.problem)",
	if vars.brief.audience != "" {"Audience: \(vars.brief.audience)"},
	for key, label in {
		success_criteria: "Success"
		constraints:      "Constraint"
		non_goals:        "Not a goal"
		assumptions:      "Assumed"
		open_questions:   "Open question"
	} for text in vars.brief[key] {"\(label): \(text)"},
], "\n")

states: start: {
	do: {
		checkout: effect: "git.checkout"
		tree: {effect: "git.changes", with: ignore: globs: settings.ignore}
	}
	let first = _rebrief & {
		#from: {revision: 1, problem: "", audience: "", constraints: [], success_criteria: [], non_goals: [], assumptions: [], open_questions: []}
		#patch: {
			if input.goal != _|_ {problem: input.goal}
			for k, v in input if !list.Contains(["goal", "plan", "plan_file"], k) {(k): v}
		}
	}
	let begun = {root: do.checkout.out.root, base: tree, tree: do.tree.out.tree, brief: first.brief, policy: first.policy}
	let inline = input.plan != _|_ || input.plan_file != _|_
	next: [
		{when: input.goal == _|_ && !inline, invalid: "a mission needs goal=TEXT, plan=TEXT or plan_file=FILE"},
		{when: input.plan != _|_ && input.plan_file != _|_, invalid: "give plan or plan_file, not both"},
		{when: do.tree.out.problem != "", deny: "a mission needs a git checkout with a commit: \(do.tree.out.problem)"},
		{when: inline, to: "intake", set: begun},
		{to: "source", set: begun, say: "goal: \(input.goal)"},
	]
}

states: clarify: {
	may_stop: true
	instruct: """
		\(_briefText)
		\(_warningsText)The plan text gave nothing to work on. Settle the problem and its success criteria with the operator,
		and record them with `brief_revise`. Make no plan while a question of scope is open.
		"""
	on: {
		_planning
		brief_revise: _reviseBrief & {next: [_, {to: "source"}]}
		plan_revise: false
	}
}

states: source: {
	instruct: """
		\(_briefText)
		Find the code and documents that own this behaviour, and record what you learn with `research_record`.
		Make no plan while a question of scope is open (settle it with `brief_revise`) or those seams are unexamined.
		If next_actions ever looks wrong, tell the operator; do not work round it.
		"""
	on: {
		_planning
		research_record: _research & {next: [_, {to: "outline"}]}
		plan_revise: false
	}
}

on: brief_revise: _reviseBrief

_reviseBrief: {
	doc: "Replace fields of the brief."
	data: {
		problem?: #Text
		#BriefDetail
	}
	let revised = _rebrief & {#from: vars.brief, #patch: {data, revision: vars.brief.revision + 1}}
	next: [
		{when: len(data) == 0, invalid: "name a field to change, such as success_criteria=TEXT"},
		{
			set: {brief: revised.brief, policy: revised.policy}
			say: strings.Join([
				"brief_revision: \(revised.brief.revision)",
				if revised.asked != revised.policy {"The policy stays strict: only the operator relaxes it, after policy_relax."},
			], "\n")
		},
	]
}

_research: {
	doc: "Record what research found."
	data: {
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

on: policy_strict: {
	doc: "Have the program run every target from now on."
	next: [{set: policy: "strict"}]
}

_relax: {
	doc: "Ask the operator to end the strict policy."
	next: [
		{when: !_strict, deny: "the policy is not strict; carry on"},
		{to: "relax_gate"},
	]
}

states: relax_gate: {
	gate: {
		ask:    "End the strict policy? A worker's word that the targets pass would then count as proof."
		reject: "planned"
		on:     _decideFirst
	}
	next: [{to: "planned", set: policy: "default"}]
}

// Events that must wait for a small decision.
_decideFirst: {
	brief_revise:      false
	plan_generate:     false
	plan_revise:       false
	orientation_check: false
	run_cancel:        false
}
