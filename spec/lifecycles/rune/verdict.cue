package lifecycle

import (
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

// Branches for the two verdicts that are no pass.
_fail: {
	#criterion: string
	#why:       string

	to: "failing"
	set: verdict: {verdict: "fail", failing_criterion: #criterion, observed: #why}
}
_unverified: {
	#reason: string
	#why:    string

	to: "failing"
	set: verdict: {verdict: "unverified", reason: #reason, observed: #why}
}

_recordVerdict: {
	let found = vars.verdict
	let passed = found.verdict == "pass"
	effect: "file.append"
	when:   found.recorded == _|_
	with: {
		path:    _files.verify
		heading: "## attempt \(vars.v) — \(_today)"
		fields: [
			{verdict: found.verdict},
			if found.reason != _|_ {reason: found.reason},
			for key in ["remediation", "root_cause_followup", "verification"]
			if vars.task[key] != "" {(key): vars.task[key]},
			{base_commit: vars.base},
			{artifact_commit: vars.commit},
			if passed {verified_commit: vars.commit},
			for key in [
				"summary", "failing_criterion", "observed", "evidence", "flaky", "in_surface", "reading", "acceptance",
			] if found[key] != _|_ if found[key] != "" {(key): found[key]},
			for key, value in vars.seen if value != "" && (key != "output" || passed) {(key): value},
		]
	}
}

states: passing: {
	doc: "Records a pass, if the worktree is still the commit that was judged."
	do: {
		worktree: _compareWorktree & {
			then: [_unverified & _astray & {
				#changes: worktree.out
				#reason:  "artifact"
				set: verdict: {if vars.verdict.recorded != _|_ {recorded: true}}
			}]
		}
		record: _recordVerdict
	}
	next: [{
		to: "noting.landing"
		set: {seen: {}, returned: {phase: "verify", outcome: "pass @ \(_short), attempt \(vars.v)"}}
		say: "verified \(vars.commit)"
	}]
}

states: failing: {
	doc: "Records a verdict that is no pass, and acts on it."
	let found = vars.verdict
	let reason = *found.reason | ""
	let finding = strings.Join([if reason == "" {found.failing_criterion}, found.observed], ": ")

	// A task that cannot be verified as it is planned has drifted.
	let drifts = reason == "evidence" || reason == "acceptance"
	let drift = rune.DriftSlot & {#root: _main, id: (rune.ID & {#prefix: "DRF", #n: do.number.out.n}).id}
	do: {
		litter: _findLitter
		sweep: _sweep & {#litter: litter.out}
		record: _recordVerdict
		used: _idsInUse & {#prefix: "DRF", when: drifts}
		number: rune.NextID & {#prefix: "DRF", #used: used.out, when: drifts}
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

	let word = strings.TrimSpace("\(found.verdict) \(reason)")
	let told = {
		set: {seen: {}, note: "\(finding)\nSee \(_files.verify)"}
		set: returned: {
			phase:   "verify"
			outcome: "\(word) @ \(_short), attempt \(vars.v)"
			if drifts {report: {id: drift.id, outcome: "recorded \(drift.id): \(drift.final)"}}
		}
		set: "finding": *"notes/\(input.task).verify.md#attempt-\(vars.v)" | string
		say: "\(word): \(finding)"
	}
	let count = vars.failures + 1
	next: [
		told & {when: reason == "artifact", to: "retrying", set: resume_at: "publish"},
		told & {when: reason == "oracle", to: "noting.no_oracle", set: blocker: "external:oracle-unavailable"},
		told & _drifted & {when: drifts, #ids: [drift.id]},
		told & {when: count >= settings.max_failures, to: "parking", set: {halt: "failed", failures: count}},
		told & {to: "retrying", set: failures: count},
	]
}

states: no_oracle: {
	gate: _asking & {
		ask: [
			"\(input.task) cannot be verified: \(vars.note)",
			"It unblocks when the oracle in \(_project.config) runs, with a steady result.",
			_unblock,
		]
	}
	await: claim: _pools.surfaces
	let suite = rune.ReadOracle & {#doc: do.config.out, #path: _project.config}
	do: config: {effect: "doc.yaml", with: path: _project.config}
	next: [
		{when: suite.problem != "", deny: "\(suite.problem); put the file right, then run `machine step \(run.id)`"},
		{to: "noting.verifying", set: {v: vars.v + 1, blocker: "", oracle: suite.command, known_red: suite.known_red}},
	]
}
