package roi

summary: {
	let drifted = run.state =~ "drifted$"
	title:               vars.brief.problem
	next_actions:        _nextActions
	verification_policy: vars.policy
	goal:                vars.brief.problem
	brief_revision:      vars.brief.revision
	if vars.run_number > 0 {
		run_id: _runID
		if len(vars.left_out) > 0 {run_plan_ids: _inRun}
		if vars.run_status != "live" {run_status: vars.run_status}
		if vars.run_status == "live" {run_status: *_liveStatus[run.state] | "paused"}
	}
	inapplicable: _inapplicable
	if !drifted {plans: vars.progress}

	// The change may yet be undone, so vars do not have this.
	if drifted {
		plans: {for id, p in vars.progress {
			(id): {
				name:        p.name
				revision:    p.revision
				orientation: "stale"
				proof: [if p.proof == "proved" {"stale_tree"}, p.proof][0]
				trust: p.trust
			}
		}}
	}
	orientation: {
		vars.checkpoint
		if len(vars.checkpoint) == 0 {status: "none"}
	}
	if len(vars.verdict) > 0 {verdict: vars.verdict}
	if len(vars.handoffs) > 0 {handoffs: vars.handoffs}
	if len(vars.publication) > 0 {publication: vars.publication}
}

// The events that would do nothing now, or be turned down whatever they said. Replies do not offer them.
_inapplicable: [
	if _strict {"policy_strict"},
	if !_strict {"policy_relax"},
	if len(vars.plans) == 0 {"plan_revise"},
	if vars.run_status != "live" {"run_cancel"},
	if vars.run_status != "live" {"run_resume"},
	if len(_judged) == 0 {"handoff_request"},
	if run.state == "go" && len(_owedInRun) == len(_inRun) {"verify_evaluate"},
	if run.state == "edit" && len(_failed) > 0 {"verify_evaluate"},
]

_liveStatus: {working: "running", blocked: "blocked"}

_nextActions: *_actionsAt[run.state] | ["roi:inspect"]

_actionsAt: {
	clarify: ["roi:clarify", "roi:outline"]
	source: ["roi:source", "roi:outline"]
	outline: ["roi:outline", "roi:inspect"]
	drifted:         outline
	publish_drifted: outline
	"run": ["roi:draft", if len(_owed) > 0 {"roi:go"}]
	cancelled: ["roi:draft", "roi:inspect"]
	go: ["roi:go", "roi:edit", "roi:inspect"]
	working: go
	spec_review: ["roi:review"]
	quality_review: spec_review
	verify_gate: ["roi:verify"]
	edit: ["roi:edit", "roi:inspect"]
	handoff_gate: ["roi:publish", "roi:inspect"]
	publish_gate: ["roi:publish", "roi:learn"]
	publish: publish_gate
	learn: ["roi:learn", "roi:inspect"]
	promote_gate: ["capability.promote", "roi:inspect"]
	done: []
	archived: []
}
