package rune

import (
	"list"
	"strings"
)

// A state that reads the ledger, and finds out which tasks have landed. Add its branches, which read #found.
// A pruned store and a clone have no runs, and the records may not be committed, so each witness counts alone.
Standing: {
	#of: {
		root: string
		// The branch that the work is for.
		into: string
		// The rows that are wanted, and tasks that matter with or without one.
		rows: [string]: string
		ids: [...string]
	}

	let project = Project & {#root: #of.root}
	let book = do.ledger.out
	let listed = {for row in book.rows.Tasks {(strings.ToUpper(row.id)): row}}
	let statuses = {for id, row in listed {(id): strings.ToLower(row.status)}}
	let asked = {for id in #of.ids {(id): true}, for id, _ in listed {(id): true}}
	let unsure = [for id, _ in asked if (*statuses[id] | "") !~ "^(done|retired)$" {id}]
	let prefixes = ["", "Merge task/"]
	do: {
		ledger: {
			effect: "doc.register"
			with: {path: project.ledger, form: Ledger, rows: {Tasks: #of.rows}, items: ["Drift"]}
		}
		ended: {
			effect: "run.query"
			with: {lifecycles: ["rune"], finished: true, where: state: "landed", select: tasks: "args.task"}
		}
		recorded: {
			effect: "file.search"
			with: {
				dir: "\(project.dir)/notes"
				patterns: [for id in unsure {"\(id).landing.md"}]
				regexp: #"(?im)^\W*outcome\W*:\W*landed"#
			}
		}
		titles: {
			effect: "doc.fields"
			with: {dir: "\(project.dir)/tasks", patterns: [for id in unsure {"\(id).md"}], keys: ["title"]}
		}
		history: {
			effect: "git.subjects"
			with: {
				dir:    #of.root
				commit: "refs/heads/\(#of.into)"
				among: [for id, task in titles.out.files for prefix in prefixes {"\(prefix)\(id): \(task.title)"}]
			}
		}
	}

	#found: {
		// Why the ledger cannot be used, or "".
		problem: book.problem
		exists:  book.exists
		red:     book.fields.main =~ "(?i)red"
		rows:    listed
		status:  statuses
		// What shows that each of these tasks has landed.
		landed: {
			for id, _ in asked
			let signs = [
				if (*statuses[id] | "") == "done" {"\(project.ledger) says so"},
				if list.Contains(do.ended.out.selected.tasks, id) {"its run says so"},
				if list.Contains(do.recorded.out.paths, "\(id).landing.md") {
					"\(project.dir)/notes/\(id).landing.md says so"
				},
				for subject in do.history.out.found if subject =~ "^(Merge task/)?\(id): " {
					"\(#of.into) has the commit \"\(subject)\""
				},
			]
			if len(signs) > 0 {(id): signs[0]}
		}
	}
}
