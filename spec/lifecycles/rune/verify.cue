package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// The fields of a block of the verify record, besides those that the program fills in.
#Verdict: {
	verdict:            "pass" | "fail" | "unverified"
	reason?:            "artifact" | "evidence" | "oracle" | "acceptance"
	summary?:           string
	failing_criterion?: string
	observed?:          string
	evidence?:          string
	flaky?:             string
	in_surface?:        string
	reading?:           string
	acceptance?: [...string]
	// Whether a verifier wrote the block itself.
	recorded?: bool
}

_fail: {
	#criterion: string
	#why:       string
	verdict: {verdict: "fail", failing_criterion: #criterion, observed: #why}
}
_unverified: {
	#reason: string
	#why:    string
	verdict: {verdict: "unverified", reason: #reason, observed: #why}
}

states: verifying: {
	instruct: strings.Join([
		"Verify \(input.task): \(vars.task.title). You must be a fresh worker, not the author. Judge this one task, do not read the executor's summary, and change nothing.",
		"Read the task, \(_files.task), and in \(_files.worktree): git diff \(strings.SliceRunes(vars.base, 0, 12)) \(strings.SliceRunes(vars.commit, 0, 12))",
		"The program has seen: \(vars.seen.local_check); probe: \(vars.seen.sensitivity_check); oracle: \(vars.seen.oracle_result).",
		"- Read the check and the evidence in \(_files.progress). If the check would pass without the behaviour, or the red was for another reason, give vacuous=WHY.",
		if len(vars.ticks) > 0 {"- Compare two of the ticked steps (\(strings.Join(vars.ticks, ", "))) with the diff. If one was not done, give false_tick=WHICH."},
		"- Score each criterion from what you observe, in order, as acceptance=pass, fail or unverifiable. Do not guess:",
		for i, criterion in vars.task.acceptance {"  \(i+1). \(criterion)"},
		"Then step `verdict`. summary says what you saw. For a failure, add evidence (real output) and reading (the likely cause).",
	], "\n")
	scope: {dir: _files.worktree, write: []}
	// An author can do nothing here.
	may_stop: [if run.owner != _|_ {list.Contains(vars.authors, run.owner)}, false][0]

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
			let scored = {
				acceptance: [for i, score in data.acceptance {"\(score) — \(criteria[i])"}]
				for key in ["evidence", "reading"] if data[key] != _|_ {(key): data[key]}
			}
			let failures = [
				for i, score in data.acceptance if score == "fail" {#criterion: criteria[i], #why: data.summary},
				if data.vacuous != _|_ {{#criterion: "the check is not vacuous", #why: data.vacuous}},
				if data.false_tick != _|_ {{#criterion: "every ticked step is in the diff", #why: data.false_tick}},
			]
			do: record: {effect: "doc.records", with: path: _files.verify}
			next: [
				{when: _isAuthor, deny: _notTheAuthor},
				{
					when:    len(data.acceptance) != len(criteria)
					invalid: "give acceptance once for each criterion, in order: the task has \(len(criteria)), and you gave \(len(data.acceptance))"
				},
				{
					when: (_attempts & {#doc: do.record.out}).highest >= vars.v
					deny: "\(_files.verify) has a block for attempt \(vars.v) or later already; step `dead` to go on from the record"
				},
				{when: len(failures) > 0, to: "failing", set: _fail & failures[0] & {verdict: {scored, in_surface: data.in_surface}}},
				{
					when: list.Contains(data.acceptance, "unverifiable")
					to:   "failing"
					set: _unverified & {#reason: "acceptance", #why: data.summary, verdict: scored}
				},
				{to: "passing", set: verdict: {verdict: "pass", summary: data.summary, acceptance: scored.acceptance}},
			]
		}

		dead: {
			doc: "The verifier is gone: use this attempt's block if it wrote one, or else verify again."
			let own = [for b in (_attempts & {#doc: do.record.out}).blocks if b.number == vars.v {b.fields}, {}][0]
			let block = rune.Texts & {#from: own, #keys: ["verdict", "reason", "verified_commit", "failing_criterion", "observed"]}
			let word = (_word & {#of: block.verdict}).word
			let why = [for known in ["artifact", "oracle", "acceptance"] if known == (_word & {#of: block.reason}).word {known}, "evidence"][0]
			do: record: {effect: "doc.records", with: path: _files.verify}
			next: [
				{when: word !~ "^(pass|fail|unverified)$", to: "inspecting", set: v: vars.v + 1},
				{when: word == "fail", to: "failing", set: _fail & {#criterion: block.failing_criterion, #why: block.observed, verdict: recorded: true}},
				{when: word == "unverified", to: "failing", set: _unverified & {#reason: why, #why: block.observed, verdict: recorded: true}},
				{when: _isAuthor, deny: _notTheAuthor},
				{
					when: !(rune.SameCommit & {#a: block.verified_commit, #b: vars.commit}).same
					to: "failing"
					set: _unverified & {#reason: "artifact", #why: "the pass is for another commit than the published one", verdict: recorded: true}
				},
				{to: "passing", set: verdict: {verdict: "pass", recorded: true}},
			]
		}
	}
}

_isAuthor: [if run.caller != _|_ {list.Contains(vars.authors, run.caller)}, false][0]
_notTheAuthor: "this conversation published the change, so it cannot verify it; hand the run to a fresh worker (a subagent that shares this conversation's id sets MACHINE_OWNER to a name of its own)"

_recordVerdict: {
	let found = vars.verdict
	effect: "file.append"
	with: {
		path:    _files.verify
		heading: "## attempt \(vars.v) — \(_today)"
		fields: [
			{verdict: found.verdict},
			if found.reason != _|_ {{reason: found.reason}},
			for key in ["remediation", "root_cause_followup", "verification"] if vars.task[key] != "" {{(key): vars.task[key]}},
			{base_commit: vars.base},
			{artifact_commit: vars.commit},
			if found.verdict == "pass" {{verified_commit: vars.commit}},
			for key in ["summary", "failing_criterion", "observed", "evidence", "flaky", "in_surface", "reading", "acceptance"] if found[key] != _|_ if found[key] != "" {{(key): found[key]}},
			for key, value in vars.seen if value != "" && (key != "output" || found.verdict == "pass") {{(key): value}},
		]
	}
}

states: passing: {
	doc: "Records a pass, if the worktree is still the commit that was judged."
	let astray = (_astray & {#changes: do.worktree.out}).why
	do: {
		worktree: _compareWorktree
		record: _recordVerdict & {when: astray == "" && vars.verdict.recorded == _|_}
	}
	next: [
		{
			when: astray != ""
			to:   "failing"
			set: _unverified & {#reason: "artifact", #why: astray, if vars.verdict.recorded != _|_ {verdict: recorded: true}}
		},
		{to: "landing", set: seen: {}, say: "verified \(vars.commit)"},
	]
}

states: failing: {
	doc: "Records a verdict that is no pass, and acts on it."
	let found = vars.verdict
	let reason = [if found.reason != _|_ {found.reason}, ""][0]
	let drifts = reason == "evidence" || reason == "acceptance"
	let drift = rune.DriftSlot & {#root: vars.root, id: (_id & {#prefix: "DRF", #n: do.number.out.n}).id}
	let finding = [if reason == "" {"\(found.failing_criterion): \(found.observed)"}, found.observed][0]
	do: {
		litter: _findLitter
		sweep: _sweep & {#litter: litter.out}
		record: _recordVerdict & {when: found.recorded == _|_}
		used: _idsInUse & {#prefix: "DRF", when: drifts}
		number: _nextID & {#prefix: "DRF", #used: used.out, when: drifts}
		report: {
			effect: "file.create"
			when:   drifts
			with: {
				path:    drift.final
				heading: "# \(drift.id)"
				fields: [
					{from_task: input.task},
					{kind: "wrong_shape"},
					{"found": finding},
					{evidence: "\(_files.verify)#attempt-\(vars.v)"},
					{invalidates: "none"},
					{suggests: "plan the task again so that its \(reason) can be verified"},
				]
			}
		}
		surface: {effect: "claim.release", when: reason == "oracle", with: pool: "rune surfaces"}
	}

	_told: {
		set: {seen: {}, note: "\(finding)\nSee \(_files.verify)"}
		say: "\(strings.TrimSpace("\(found.verdict) \(reason)")): \(finding)"
	}
	next: [
		{_told, when: reason == "artifact", to: "retrying", set: resume_at: "publish"},
		{_told, when: reason == "oracle", to: "no_oracle", set: blocker: "external:oracle-unavailable"},
		{_told, when: drifts, to: "parking", set: {halt: "drifted", frozen: [drift.id], blocker: "drift:\(drift.id)"}},
		{_told, when: vars.failures+1 >= settings.max_failures, to: "parking", set: {halt: "failed", failures: vars.failures + 1}},
		{_told, to: "retrying", set: failures: vars.failures + 1},
	]
}

states: no_oracle: {
	gate: _asking & {ask: "\(input.task) cannot be verified: \(vars.note)\nIt unblocks when the oracle in \(_project.config) runs, with a steady result.\n\(_unblock)"}
	await: claim: _pools.surfaces
	let suite = rune.ReadOracle & {#doc: do.config.out, #path: _project.config}
	do: config: {effect: "doc.yaml", with: path: _project.config}
	next: [
		{when: suite.problem != "", deny: "\(suite.problem); put the file right, then run `machine step \(run.id)`"},
		{to: "inspecting", set: {v: vars.v + 1, blocker: "", oracle: suite.command, known_red: suite.known_red}},
	]
}
