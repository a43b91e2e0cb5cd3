package task

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

states: landing: {
	gate: {
		let since = vars.evidence[vars.proved].base
		let account = parts.#Account & {stages: settings.modes[_mode].stages, "vars": vars}
		let chooser = [if _project {"the project's"}, "the task's own choice"][0]
		let forecast = vars.forecast
		let merges = {
			forward:   "fast-forwards \(vars.into)"
			merged:    "merges with \(vars.into), which has moved; the oracle runs again first"
			contained: "is in \(vars.into) already"
			conflict:  "conflicts with \(vars.into) in \(forecast.conflicts)"
			rewound:   "builds on a commit that \(vars.into) has lost"
		}
		ask: [
			"Land \(run.id) on \(vars.into): \(input.title)",
			strings.Replace("Type \(input.type), surface \(strings.Join(input.surface, " ")). ", "\n", "\\n", -1) +
			"The suite is \(chooser).",
			for line in account.unusual {"! \(line)"},
			if !list.Contains(["", settings.setup], *input.setup | "") {
				strings.Replace("! The task's own setup ran before its tests: `\(input.setup)`", "\n", "\\n", -1)
			},
			vars.stat,
			for line in account.shown {line},
			if forecast.message != strings.TrimSpace(input.title) {
				"Its message is not the title:\n  | \(strings.Replace(forecast.message, "\n", "\n  | ", -1))"
			},
			"As of \(vars.proved), it \(merges[forecast.merge]).",
			"To read it: git diff \(strings.SliceRunes(since, 0, 12)) \(strings.SliceRunes(vars.commit, 0, 12))",
		]
		bind: {
			effect: "git.changes"
			with: {
				dir:    _worktree
				branch: _branch
				base:   vars.commit
				ignore: (parts.#Ignore & {"settings": settings, "vars": vars}).out
			}
		}
		reject: {
			data: reason: *"no reason was given" | string
			next: [{to: "reworking", set: note: "Rejected: \(data.reason)"}]
		}
		on: parts.Reclaims & {#reclaims: {modes: settings.modes, mode: _mode, expect: _job.expect}}
		on: rework: {
			doc:  "Withdraws the work, to change it and prove it again."
			next: "reworking"
		}
	}
	next: "merging"
}
