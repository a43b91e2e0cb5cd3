package execute

import (
	"list"
	"strconv"
	"strings"
)

// What goes on record while the work goes on.

states: [=~"\\.proved$"]: {
	#stage: _
	let stage = #stage.name
	let proof = vars.evidence[stage]
	let exits = strings.Join([for r in proof.runs {"the \(r.name) exits \(r.exit)"}], ", ")
	doc: "Records the proof of \(stage)."
	do: record: {
		effect: "file.append"
		with: {
			path: _files.progress
			fields: [
				{verification: vars.task.verification},
				{(stage): "confirmed \(_today) - \(exits)"},
				if (*proof.expect | "") != "" {"\(stage)_expect": proof.expect},
				for r in proof.runs {"\(stage)_\(r.name)": r.command},
				for kind in ["red", "retired", "flaky"]
				let texts = [for r in proof.runs if r.tests[kind] != "" {r.tests[kind]}]
				if len(texts) > 0 {"\(stage)_\(kind)_tests": strings.Join(texts, ", ")},
				if len([for r in proof.runs if r.tests.retired != "" {r}]) > 0 {
					"\(stage)_retired_because": strings.Join([for r in vars.retirements {r.reason}], "; ")
				},
				{"\(stage)_exit": proof.runs[0].exit},
				{"\(stage)_base": proof.base},
				{"\(stage)_tree": proof.tree},
				{attempt: vars.attempt},
			]
		}
	}
}

on: tick: {
	data: step!: int
	let steps = len(vars.task.steps)
	do: {
		own: {
			effect: "git.changes"
			with:   _ownWork
			then: [
				{
					when:    data.step < 1 || data.step > steps
					invalid: "the task has no step \(data.step): it has \(steps)"
				},
				{when: list.Contains(vars.ticks, data.step), say: "step \(data.step) is ticked already"},
				{when: own.out.problem != "", deny: own.out.problem},
				{
					when: own.out.sets.surface.text == ""
					deny: "no file of the surface has changed in \(vars.worktree); make the edit, then tick"
				},
			]
		}
		files: {
			effect: "file.stat"
			with: {dir: vars.worktree, paths: vars.task.surface}
			then: [{
				when: files.out.digest == vars.ticked
				deny: "no file of the surface has changed since the last tick; make this step's edit, then tick. " +
					"A step with no edit of its own needs no tick"
			}]
		}
		record: {
			effect: "file.append"
			with: {
				path: _files.progress
				fields: [{tick: data.step}, {tick_files: files.out.digest}, {attempt: vars.attempt}]
			}
		}
	}
	next: [{set: {ticks: list.Concat([vars.ticks, [data.step]]), ticked: do.files.out.digest}}]
}

on: adapted: {
	data: text!: #Prose
	do: record: {
		effect: "file.append"
		with: {path: _files.progress, fields: [{adapted: data.text}, {attempt: vars.attempt}]}
	}
	next: [{say: "noted in \(_files.progress)"}]
}

on: finding: {
	data: {claim!: #Prose, where!: #Prose, why_unchecked!: #Prose}
	let prefix = "\(vars.id)-e\(vars.attempt)-"
	let number = 1 + list.Max([
		vars.findings,
		for file in do.filed.out.paths
		let k = strings.TrimSuffix(strings.TrimPrefix(file, prefix), ".md")
		if k =~ "^[0-9]{1,9}$" {strconv.Atoi(k)},
	])
	do: {
		filed: {
			effect: "file.glob"
			with: {dir: strings.TrimSuffix(_staged.findings, prefix), patterns: ["\(prefix)*.md"], kind: "any"}
		}
		claim: {
			effect: "file.create"
			with: {
				path: "\(_staged.findings)\(number).md"
				front: [{status: "unverified"}, {raised_by: vars.id}, {source_attempt: "e\(vars.attempt)"}]
				sections: [
					{heading: "## Claim", text: data.claim},
					{heading: "## Where I saw it", text: data.where},
					{heading: "## Why I did not check it", text: data.why_unchecked},
				]
			}
		}
	}
	next: [{
		set: {findings: number, finders: list.Concat([vars.finders, [if run.caller != _|_ {run.caller}]])}
		say: "filed as \(do.claim.out.path); go on with the task"
	}]
}
