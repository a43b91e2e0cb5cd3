package lifecycle

import (
	"strings"

	"github.com/machine/machine/spec/verify"
)

// A bug is reproduced before an executor gets it. The states come from parts.Evidence.
_reproduction: verify.#Stage & {
	name:     "reproduced"
	instruct: "Reproduce the bug: write the task's test so that it fails because of it, and find the cause. " +
		"Fix nothing. boundary says what nearby still works."
	want: "fail"
	differ: ["tests"]
	needs: ["tests"]
}

states: "diagnosing.reproduced": on: {
	reproduced: {
		data: {root_cause!: #Prose, boundary!: #Prose}
		next: [{set: cause: {root_cause: data.root_cause, boundary: data.boundary}}]
	}
	undiagnosed: {
		doc: "Stops for a person: the bug does not show, is no bug, or cannot be tried."
		data: {diagnosis!: "not_reproduced" | "reclassified" | "blocked", reason!: #Prose}
		do: record: {
			effect: "file.append"
			with: {
				path:    _files.progress
				heading: "## diagnosis — \(_today)"
				fields: [{diagnosis: data.diagnosis}, {reason: data.reason}]
			}
		}
		next: [_block & {
			#slug:  strings.Replace("diagnosis-\(data.diagnosis)", "_", "-", -1)
			#why:   data.reason
			#until: "there is a new way to reproduce the bug"
			set: {finding: "notes/\(input.task).progress", returned: _diagnosed & {#as: data.diagnosis}}
		}]
	}
}

states: unopened: {
	doc: "Blocks on a worktree that is not the task's."
	next: [_block & {
		#slug:  "checkout-identity"
		#why:   vars.note
		#until: "\(_files.worktree) is absent, or is this repository's worktree on \(_files.branch)"
		set: finding: "tasks/\(input.task).md"
	}]
}

states: diagnosed: {
	doc: "Records the diagnosis."
	let proof = vars.evidence.reproduced
	let failing = proof.runs[0].tests.red
	let seen = [if proof.expect != "" {", printing: \(proof.expect)"}, if failing != "" {", failing \(failing)"}, ""][0]
	do: {
		litter: _findLitter
		sweep: _sweep & {#litter: litter.out}
		record: {
			effect: "file.append"
			with: {
				path:    _files.progress
				heading: "## diagnosis — \(_today)"
				fields: [
					{diagnosis: "reproduced"},
					{verification: vars.task.verification},
					{check_file: strings.Join(vars.task.check.files, ", ")},
					{check_command: vars.task.check.command},
					if vars.task.check.assert != "" {assertion: vars.task.check.assert},
					{red: "confirmed — the check exits \(proof.runs[0].exit)\(seen)"},
					{boundary: vars.cause.boundary},
					{root_cause: vars.cause.root_cause},
					{diagnosis_base_commit: proof.base},
					{diagnosis_commit: vars.commit},
				]
			}
		}
	}
	next: [{to: "noting.pending", set: returned: _diagnosed & {#as: "reproduced @ \(_short)"}}]
}

_diagnosed: {#as: string, phase: "diagnose", outcome: "\(#as), attempt \(vars.d)"}
