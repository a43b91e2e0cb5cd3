package task

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

_binding: {
	dir:    _worktree
	branch: _branch
	base:   vars.commit
	ignore: (parts.#Ignore & {"settings": settings, "vars": vars}).out
}

states: landing: {
	gate: {
		let proof = vars.evidence[vars.proved]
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
		let started = _Given & {#amended: {}, #dir: vars.dir}
		let warning = [for line in account.warning {"! \(line)"}]
		let unusual = [
			for line in account.unusual {"! \(line)"},
			for line in (_Amends & {#from: started, #to: _given}).out {"! \(line)"},
			if forecast.rewritten != _|_ {
				"! The commits that it took up are replaced, so their authors and messages do not land."
			},
			if !list.Contains(["", settings.setup], *input.setup | "") {
				strings.Replace("! The task's own setup ran before its tests: `\(input.setup)`", "\n", "\\n", -1)
			},
		]
		ask: [
			for line in warning {line},
			"Land \(run.id) on \(vars.into): \(_title)",
			strings.Replace("Type \(input.type), surface \(strings.Join(_given.declared, " ")). ", "\n", "\\n", -1) +
			"The suite is \(chooser).",
			for line in unusual {line},
			vars.stat,
			for line in account.shown {line},
			if forecast.message != strings.TrimSpace(_title) {
				let lead = [if forecast.message == _message {"Its message"}, "Its message is not the title"][0]
				"\(lead):\n  | \(strings.Replace(forecast.message, "\n", "\n  | ", -1))"
			},
			if _title != input.title {"Its title was: \(input.title)"},
			if vars.taken != "" if input.from == "." {
				"Where \(vars.into) is checked out, it replaces the uncommitted files that it was made from."
			},
			"As of \(vars.proved), it \(merges[forecast.merge]).",
			"To read it: machine diff \(run.id)" + [if vars.reviewed != _|_ {" [--since-review]"}, ""][0],
		]
		let clash = [if list.Contains(["conflict", "rewound"], forecast.merge) {"It \(merges[forecast.merge])."}]
		brief: list.Concat([warning, unusual, clash, ["Stop here. A person decides whether it lands on \(vars.into)."]])
		bind: {effect: "git.changes", with: _binding}
		reject: {
			data: reason: *"no reason was given" | string
			next: [{
				to: "reworking"
				set: {note: "Rejected: \(data.reason)", reviewed: {base: proof.base, tree: proof.tree}}
			}]
		}
		on: parts.Reclaims & {#reclaims: {modes: settings.modes, mode: _mode, expect: _job.expect, relax: _relax}}
		on: rework: {
			doc:  "Withdraws the work, to change it and prove it again."
			next: "reworking"
		}
		on: [string]: tentative: true
	}
	next: "merging"
}
