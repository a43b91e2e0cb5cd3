package roi

import "strings"

states: publish_gate: {
	gate: {
		ask: [
			_evidenceText,
			for drift in (_drift & {#of: bind.out}).out {"! No approval can count, since \(drift)"},
			"Verdict: pass (\(vars.verdict.notes))",
			"Publish the work as you see fit, then record where it is and a summary.",
		]
		approving: "Records where the work is published. Nothing is committed or pushed."
		bind:      _look
		data: {
			#Marker
			type: *"publication" | "handoff"
		}
		reject: {
			data: notes: *"no reason given" | string
			next: [{to: "publish", set: feedback: data.notes}]
		}
		on: _passedEvents
	}
	do: artifacts: _statRefs & {#refs: gate.data.artifact_refs}
	let absent = _absent & {#stat: do.artifacts.out}
	next: [
		_leaveOnDrift & {#seen: gate.bind.out, to: "publish_drifted", refuse: "this is not the tree that passed"},
		{when: absent.any, to: "publish_gate", refuse: absent.text},
		{
			when:   _strict && len(_claimed) > 0
			to:     "publish_gate"
			refuse: "the policy has become strict, " +
				"and the proof of \(strings.Join(_claimed, ", ")) is agent_claimed; step plan_reopen"
		},
		{
			to: "learn"
			set: publication: {
				run_id:           _runID
				publication_type: gate.data.type
				artifact_refs:    gate.data.artifact_refs
				"summary":        gate.data.summary
			}
		},
	]
}

// The events between a full pass and its publication.
_passedEvents: {
	orientation_check: _checkTree & {#drifted: "publish_drifted"}
	plan_reopen:  _reopen
	brief_revise: false
}

states: publish: {
	may_stop: true
	instruct: """
		The operator declined to publish: \(vars.feedback)
		Step `publication_request` to ask again, or change the work with `plan_reopen` or `plan_revise`.
		"""
	scope: {dir: vars.root, write: []}
	on: {
		_passedEvents
		publication_request: next: "publish_gate"
	}
}
