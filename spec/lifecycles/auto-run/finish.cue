package lifecycle

states: attesting: {
	instruct: [
		"No finding gates. Check the goal: \(input.goal)",
		"If it holds, attest it with what you observed. If not, reopen the unit at fault with a verdict.",
	]
	on: {
		attest: {
			doc: "The goal holds."
			data: evidence!: string & =~"\\S"
			next: [{to: "finishing", set: evidence: data.evidence}]
		}
		verdict: _verdict
		pause: _pause & {#to: "work_paused"}
	}
}

states: finishing: {
	do: stat: _statPlan
	next: [{to: "done", set: {
		phase:     "done"
		plan_hash: do.stat.out.files[0].hash
		exit_reason: {kind: "predicate-met", error: null, at: run.now}
	}}]
}

on: abort: {
	last: true
	doc:  "Ends the run and keeps its files. Confirm with the user first."
	data: why: *null | string
	next: [{to: "aborted", set: {
		phase:      "done"
		blocked_on: ""
		exit_reason: {kind: "aborted", error: data.why, at: run.now}
	}}]
}

states: done: {
	final: true
	returns: {
		status: "done"
		_report

		if vars.evidence != "" {evidence: vars.evidence}

		// The router leaves a plan alone while it has either content.
		source_hash: vars.source_hash
		if vars.plan_hash != vars.source_hash {plan_hash: vars.plan_hash}
	}
}

states: aborted: {
	final: true
	returns: {status: "aborted", _report}
}

_report: {
	exit_reason: vars.exit_reason.kind
	plan:        vars.plan
	if vars.winner != "" {winner: vars.winner}
	let left = [for id, u in vars.units if u.state == "terminal-skip" {id}]
	for key, items in {
		findings: [for f in _findings {"\(f.unit): \(f.severity): \(f.note)"}]
		skipped: left
		rival_branches: [for id in vars.builds {_buildBranch + id}]
		skipped_findings: [for id in left for f in vars.units[id].findings {"\(id): \(f.severity): \(f.note)"}]
	} if len(items) > 0 {(key): items}
}
