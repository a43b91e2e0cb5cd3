package task

import "list"

_proofs: [for cycle in list.Concat([vars.cycles, [vars.evidence]]) for _, proof in cycle {proof}]

// Whether the record leaves with the branch.
_publishes: _remote && settings.record == "push"

// The arguments of the effect record.
_Record: {
	#more: {bases: [...string], proofs: [...string]}

	out: {
		dir:    _main
		commit: vars.commit
		bases: list.Concat([[for proof in _proofs {proof.base}], #more.bases])
		proofs: list.Concat([
			[for proof in _proofs {proof.tree}],
			[for proof in _proofs if proof.control.tree != _|_ {proof.control.tree}],
			#more.proofs,
		])
		withhold: {
			results: {
				check: ["output", "failing", "tests.problem", for kind in _namedTests {"tests.\(kind).text"}]
				exec: ["stderr", "stdout.objections.text"]
				details: ["stdout"]
				"git.changes": ["leaving"]
				"git.commit": ["problem", "message", "commits"]
				for name in ["git.fetch", "git.merge", "git.push"] {(name): ["problem"]}
			}
			events: ["expect", "body", "description"]
			rejections: ["reason"]
		}
	}
}

// The gate shows what a red has dropped, so those names stay.
_namedTests: ["failing", "flaky", "red", "unproved", "skips", "unrun", "lost", "retired", "dormant", "tolerated"]

_Unrecorded: {
	#result: _
	let problem = *#result.problem | ""
	say: [if problem != "" {"it has no record, so `machine audit --range` will name it: \(problem)"}]
}

_records: settings.record == "local" || settings.record == "push" && !_remote

states: {
	if _records {
		recording: {
			doc: "Attaches the run's record to what has landed, as a git note."
			do: record: {
				effect: "record"
				if _remote {with: {(_Record & {}).out, attach: [vars.commit]}}
				if !_remote {
					with: {
						(_Record & {#more: {bases: [vars.landing.onto], proofs: [vars.landing.commit]}}).out
						attach: [
							if vars.landing.rebased == _|_ {vars.commit},
							if vars.landing.merge == "merged" {vars.landing.commit},
						]
					}
				}
			}
			next: [_Unrecorded & {#result: do.record.out, to: _delivered}]
		}
	}
}
