package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: verifying: {
	let range = "\(strings.SliceRunes(vars.base, 0, 12)) \(strings.SliceRunes(vars.commit, 0, 12))"
	brief: "A fresh worker, not the author, verifies it now. `machine status \(run.id)` is that worker's briefing."
	instruct: [
		"Verify \(input.task): \(vars.task.title). You must be a fresh worker, not the author. " +
		"Judge this one task, do not read the executor's summary, and change nothing.",
		"Read the task, \(_files.task), and in \(_files.worktree): git diff \(range)",
		"The program has seen: \(vars.seen.local_check); " +
		"probe: \(vars.seen.sensitivity_check); oracle: \(vars.seen.oracle_result).",
		"- Read the check and the evidence in \(_files.progress). " +
		"If the check would pass without the behaviour, or the red was for another reason, give vacuous=WHY.",
		"- If that evidence retires a test that the task does not do away with, give vacuous=WHICH.",
		if len(vars.ticks) > 0 {
			"- Compare two of the ticked steps (\(strings.Join(vars.ticks, ", "))) with the diff. " +
			"If one was not done, give false_tick=WHICH."
		},
		"- Score each criterion from what you observe, in order, as acceptance=pass, fail or unverifiable. " +
		"Do not guess:",
		for i, criterion in vars.task.acceptance {"  \(i+1). \(criterion)"},
		"Then step `verdict`. summary says what you saw. " +
		"For a failure, add evidence (real output) and reading (the likely cause).",
	]
	scope: {dir: _files.worktree, write: []}
	// An author can do nothing here.
	may_stop: list.Contains(vars.authors, *run.owner | "")

	on: {
		verdict: {
			doc: "Repeat acceptance for each criterion."
			data: {
				acceptance!: [...("pass" | "fail" | "unverifiable")]
				summary!:    #Prose
				vacuous?:    #Prose
				false_tick?: #Prose
				evidence?:   string
				reading?:    string
				// Whether the cause of a failure lies in the task's surface.
				in_surface: *"yes" | "no"
			}
			let criteria = vars.task.acceptance
			do: record: {effect: "doc.records", with: path: _files.verify}

			let scored = {
				acceptance: [for i, score in data.acceptance {"\(score) — \(criteria[i])"}]
				for key in ["evidence", "reading"] if data[key] != _|_ {(key): data[key]}
			}
			let failure = _fail & {set: verdict: {scored, in_surface: data.in_surface}}
			let unmet = [for i, score in data.acceptance if score == "fail" {criteria[i]}]
			next: [
				_notTheAuthor,
				{
					when:    len(data.acceptance) != len(criteria)
					invalid: "give acceptance once for each criterion, in order: " +
						"the task has \(len(criteria)), and you gave \(len(data.acceptance))"
				},
				{
					when: (_attempts & {#doc: do.record.out}).highest >= vars.v
					deny: "\(_files.verify) has a block for attempt \(vars.v) or later already; " +
						"step `dead` to go on from the record"
				},
				failure & {when: len(unmet) > 0, #criterion: unmet[0], #why: data.summary},
				failure & {when: data.vacuous != _|_, #criterion: "the check is not vacuous", #why: data.vacuous},
				failure & {
					when:       data.false_tick != _|_
					#criterion: "every ticked step is in the diff"
					#why:       data.false_tick
				},
				_unverified & {
					when:    list.Contains(data.acceptance, "unverifiable")
					#reason: "acceptance"
					#why:    data.summary
					set: verdict: scored
				},
				{to: "passing", set: verdict: {verdict: "pass", summary: data.summary, acceptance: scored.acceptance}},
			]
		}

		dead: {
			doc: "The verifier is gone: use this attempt's block if it wrote one, or else verify again."
			do: record: {effect: "doc.records", with: path: _files.verify}

			let own = (_attempts & {#doc: do.record.out, #this: vars.v}).own
			let block = rune.Texts & {
				#from: *own[0] | {}
				#keys: ["verdict", "reason", "verified_commit", "failing_criterion", "observed"]
			}
			let word = (rune.Word & {#of: block.verdict}).word
			let reason = (rune.Word & {#of: block.reason}).word
			let written = {set: verdict: recorded: true}
			next: [
				{
					when: word !~ "^(pass|fail|unverified)$"
					to:   "noting.verifying"
					set: {v: vars.v + 1, returned: {phase: "verify", outcome: "died, attempt \(vars.v)"}}
				},
				written & _fail & {when: word == "fail", #criterion: block.failing_criterion, #why: block.observed},
				written & _unverified & {
					when:    word == "unverified" && reason =~ "^(artifact|oracle|acceptance)$"
					#reason: reason
					#why:    block.observed
				},
				written & _unverified & {when: word == "unverified", #reason: "evidence", #why: block.observed},
				_notTheAuthor,
				written & _unverified & {
					when: !(rune.SameCommit & {#a: block.verified_commit, #b: vars.commit}).same
					#reason: "artifact"
					#why:    "the pass is for another commit than the published one"
				},
				written & {to: "passing", set: verdict: verdict: "pass"},
			]
		}
	}
}

_notTheAuthor: {
	when: list.Contains(vars.authors, *run.caller | "")
	deny: "this conversation published the change, so it cannot verify it; " + rune.HandOver
}
