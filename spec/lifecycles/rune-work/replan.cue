package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: replanning: {
	doc: "Checks the tasks that are to replace the frozen ones."
	let id = _frozen[0]
	let old = vars.freezes[id].tasks
	gate: {
		ask: [
			(_extent & {#id: id}).text,
			"Write new tasks in their place, under new ids. Then approve with replaced_by='T-… T-…', " +
			"or replaced_by=none, to retire the frozen ones. Reject to go on with them as they are.",
			"If Rune's planner has retired them in the ledger, step `look` instead.",
		]
		data: replaced_by!: #Prose
		reject: next: [{
			to: "surveying"
			set: {
				overruled: list.Concat([vars.overruled, [id]])
				started: {for task, was in vars.started {(task): was && !list.Contains(old, task)}}
			}
		}]
		on: look: _look
	}

	let new = (rune.TaskIDs & {#in: gate.data.replaced_by}).ids
	do: {
		files: {
			effect: "doc.fields"
			with: {
				dir: "\(_project.dir)/tasks"
				patterns: [for task in new {"\(task).md"}]
				keys: ["title", "milestone", "blocked_by"]
				where: milestone: input.milestone
			}
		}
		trees: {effect: "file.stat", with: paths: [for task in old {(rune.Files & {#root: _main, #id: task}).worktree}]}
	}
	let plans = do.files.out.files
	let needs = {for task, file in plans {(task): (rune.TaskIDs & {#in: file.blocked_by}).ids}}
	let faults = [
		if len(new) == 0 && gate.data.replaced_by !~ #"^(?i)\s*none\s*$"# {"replaced_by takes task ids, or none"},
		for problem in do.files.out.problems {problem},
		for task in new if plans[task] == _|_ {
			"\(_project.dir)/tasks/\(task).md is missing, or is not of \(input.milestone)"
		},
		for task in new if list.Contains(old, task) {"\(task) is frozen: a new plan needs a new id"},
		for task, others in needs for other in others if list.Contains(old, other) {
			"\(task) is blocked by \(other), which is to be retired"
		},
		for tree in do.trees.out.present {"\(tree) may hold work: save that, then `git worktree remove` it"},
	]
	next: [
		{when: len(faults) > 0, to: "surveying", refuse: faults[0]},
		{to: "retiring", set: successors: {for task, file in plans {(task): {file, "needs": needs[task]}}}},
	]
}

states: retiring: {
	doc: "Adds the new tasks to the ledger and retires the old ones, in one step."
	let id = _frozen[0]
	let old = vars.freezes[id].tasks
	let new = [for task, _ in vars.successors {task}]
	let listed = [if len(new) == 0 {"none"}, strings.Join(new, ",")][0]
	do: ledger: {
		effect: "doc.register"
		when:   vars.keeps
		with: {
			path: _project.ledger
			form: rune.Ledger
			edits: [
				for task, plan in vars.successors {
					table: "Tasks"
					where: "id": task
					add: rune.NewRow & {#id: task, #task: plan, #needs: plan.needs}
				},
				for task in old {
					table: "Tasks"
					where: "id": task
					set: {
						status:         "retired"
						worktree:       "discarded"
						latest_finding: ".rune/drift/\(id).md"
						blocker:        ""
						resume_at:      ""
						replaced_by:    listed
					}
				},
				{
					"list": "Drift"
					item:   "\(id)\\b.*"
					text:   "\(id) (from \(vars.drifts[id].from)) retired: \(strings.Join(old, ",")) — " +
						"replacements: \(listed)"
				},
			]
		}
		then: [{when: ledger.out.problem != "", to: "surveying", refuse: ledger.out.problem}]
	}
	next: [{
		to: "surveying"
		set: {
			retired: {vars.retired, for task in old {(task): true}}
			added: {vars.added, for task in new {(task): true}}
		}
	}]
}
