package task

import (
	"strings"

	"github.com/machine/machine/spec/parts"
)

states: landing: {
	gate: {
		let since = vars.evidence[vars.proved].base
		ask: [
			"Land \(run.id) on \(vars.into): \(input.title)",
			vars.stat,
			for s in settings.modes[_mode].stages let proof = vars.evidence[s.name] for r in proof.runs {
				let printing = *", printing: \(proof.expect)" | ""
				strings.Replace("\(s.name): `\(r.command)` exits \(r.exit)\(printing)", "\n", "\\n", -1)
			},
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
