package roi

summary: {
	let stale = run.state =~ "drifted$"
	next_actions:        _nextActions
	verification_policy: vars.policy
	goal:                vars.brief.problem
	brief_revision:      vars.brief.revision
	if vars.run_number > 0 {
		run_id: _runID
		run_status: [
			if vars.run_status != "live" {vars.run_status},
			if run.state == "working" {"running"},
			if run.state == "blocked" {"blocked"},
			"paused",
		][0]
	}
	if !stale {plans: vars.progress}
	if stale {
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
		if vars.checkpoint.status == _|_ {status: "none"}
	}
	if len(vars.verdict) > 0 {verdict: vars.verdict}
	if len(vars.handoffs) > 0 {handoffs: vars.handoffs}
	if len(vars.publication) > 0 {publication: vars.publication}
}

_nextActions: [if _actionsAt[run.state] != _|_ {_actionsAt[run.state]}, ["roi:inspect"]][0]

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
