package lifecycle

import (
	"list"

	"github.com/machine/machine/spec/rune"
)

states: claiming: {
	doc: "Numbers the attempt above all that are on record, and checks a bug's diagnosis."
	let bug = vars.task.type == "bug"
	let last = (rune.ReadProgress & {#doc: do.log.out}).diagnosis
	let attempt = list.Max([vars.e, do.used.out.highest]) + 1

	// A branch that exists builds on the commit where it left main.
	let fork = [if do.start.out.base != "" {do.start.out.base}, do.start.out.ancestor][0]
	do: {
		log: {effect: "doc.records", when: bug, with: path: _files.progress, then: [_unreadable & {#file: log.out}]}
		used: {
			effect: "file.search"
			with: {
				dir: _project.dir
				patterns: [
					"decisions.md",
					"notes/\(input.task).{md,progress}",
					"{decisions,findings}/open/\(input.task)-*",
				]
				regexp: "(?m)\(input.task)[-/]e([0-9]+)|^attempt: ([0-9]+)"
			}
		}
		taken: {
			effect: "run.query"
			with: {ids: ["\(input.task)-e\(attempt)"], brief: true}
			then: [{when: taken.out.total > 0, to: "claiming", set: e: attempt}]
		}
		start: {
			effect: "git.ancestry"
			with: {dir: _main, ancestor: "refs/heads/\(vars.into)", commit: "refs/heads/\(_files.branch)"}
		}
		named: {effect: "doc.paths", when: bug, with: files: check: last.check_file}
		held: {
			effect: "git.ancestry"
			when:   bug
			with: {dir: _main, ancestor: last.diagnosis_commit, commit: "refs/heads/\(_files.branch)"}
			let fit = rune.CheckDiagnosis & {
				#diagnosis: last
				#task:      vars.task
				#files:     named.out.lists.check
				#held:      held.out.holds
			}
			then: [{
				when: len(fit.faults) > 0
				to:   "noting.diagnosing"
				set: {d: vars.d + 1, base: fork, diagnosis: "", evidence: {}, proved: ""}
			}]
		}
	}
	next: [{
		to: "dispatching"
		set: {e: attempt, base: fork, diagnosis: *do.held.out.ancestor | "", streak: vars.streak + 1, commit: ""}
	}]
}

states: retrying: {
	doc: "Starts another attempt, unless too many have passed with nobody asked."
	next: [
		{when: vars.streak >= settings.max_attempts, to: "parking", set: halt: "exhausted"},
		{to: "noting.pending"},
	]
}
