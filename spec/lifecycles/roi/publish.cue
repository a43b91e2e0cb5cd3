package roi

import (
	"list"
	"strings"
)

#Marker: {
	artifact_refs!: #Texts
	"summary"!:     #Text
}

states: publish_gate: {
	gate: {
		ask: strings.Join([
			_evidenceText,
			for w in (_warnOfDrift & {#seen: bind.out}).out {w},
			"Verdict: pass (\(vars.verdict.notes))",
			"Publish the work as you see fit, then record where it is and a summary.",
		], "\n")
		bind: _look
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
			refuse: "the policy has become strict, and the proof of \(strings.Join(_claimed, ", ")) is agent_claimed; step plan_reopen"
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
	orientation_check: _check & {#drifted: "publish_drifted"}
	plan_reopen:  _reopen
	brief_revise: false
}

states: publish_drifted: _drifted & {#back: "publish_gate"}

states: publish: {
	may_stop: true
	instruct: """
		The operator declined to publish: \(vars.feedback)
		Step `publication_request` to ask again, or change the work with `plan_reopen` or `plan_revise`.
		"""
	scope: {dir: vars.root, write: []}
	on: {
		_passedEvents
		publication_request: next: [{to: "publish_gate"}]
	}
}

_judged: [for id in vars.judged if vars.progress[id].proof == "proved" {id}]

_askHandoff: {
	doc: "Ask the operator to hand off what a partial checkpoint passed."
	next: [
		{when: len(_judged) == 0, deny: "a handoff needs a partial checkpoint that passed; ask for one with verify_evaluate"},
		{to: "handoff_gate"},
	]
}

states: handoff_gate: {
	gate: {
		ask:    "Record a handoff of \(strings.Join(_judged, ", "))? The mission still needs its full pass and publication."
		bind:   _look
		data:   #Marker
		reject: "choosing"
		on:     _decideFirst
	}
	do: artifacts: _statRefs & {#refs: gate.data.artifact_refs}
	let absent = _absent & {#stat: do.artifacts.out}
	next: [
		_leaveOnDrift & {#seen: gate.bind.out, to: "drifted", refuse: "nothing is handed off from a tree that has drifted"},
		{when: absent.any, to: "handoff_gate", refuse: absent.text},
		{to: "choosing", set: handoffs: list.Concat([vars.handoffs, [{gate.data, plan_ids: _judged}]])},
	]
}

states: learn: {
	// A plan passed cleanly if it never failed or was reopened.
	let clean = [for id in vars.order if vars.work[id].clean {vars.progress[id].name}]
	let enough = len(clean) >= 3
	instruct: strings.Join([
		"The mission is published. Step `enlighten_run` to close it.",
		if enough {"Give as `proposal` what these plans share that later missions could reuse: \(strings.Join(clean, "; "))"},
	], "\n")
	on: {
		enlighten_run: {
			doc: "Propose what to keep from the mission."
			data: proposal?: #Text
			next: [
				{when: !enough, to: "done", set: learned: "noop", say: "noop: a proposal takes 3 cleanly passed plans, and there are \(len(clean))"},
				{to: "promote_gate", set: proposal: [if data.proposal != _|_ {data.proposal}, "Reuse the plans: \(strings.Join(clean, "; "))"][0]},
			]
		}
		plan_reopen:       _reopen
		run_resume:        _resumeEnded
		orientation_check: false
	}
}

states: promote_gate: {
	gate: {
		ask: "Promote this proposal?\n\(vars.proposal)"
		reject: next: [{to: "done", set: learned: "declined"}]
		on: _decideFirst
	}
	next: [{to: "done", set: learned: "promoted"}]
}

states: done: {
	final: true
	returns: {
		status:     "published"
		mission_id: run.id
		verdict:    vars.verdict.verdict
		trust:      vars.verdict.trust
		tree:       vars.tree
		vars.publication
		learned: vars.learned
		if vars.learned == "promoted" {capability: vars.proposal}
	}
}
