package roi

import "strings"

drive: {
	let stages = {
		working:         "go"
		spec_review:     "review"
		quality_review:  "review"
		drifted:         "outline"
		publish_drifted: "outline"
		cancelled:       "run"
	}
	stage:   *stages[run.state] | run.state
	workers: settings.workers
	dir:     vars.root
	recheck: "orientation_check"
	cancel:  "mission_archive"
	constraints: {
		"drive only": stop: stage == "go"
		strict: {event: "policy_strict", env: "ROI_STRICT_VERIFY"}
		verified: event: "policy_strict"
	}

	// Where only the operator can say whether the mission goes on.
	let holds = {
		cancelled: "The run is cancelled; to go on, run `machine step \(run.id) run_create`."
		blocked:   "The run is blocked; put that right, then run `machine step \(run.id) run_resume`."
		publish:   "You declined to publish; see `machine status \(run.id)` for the ways on."
	}
	hold: *holds[run.state] | ""

	let done = drive.out.stages
	let last = done[len(done)-1]
	let results = {
		source:  "findings: \(len(vars.findings))"
		outline: "\(len(vars.order)-len(_unoriented)) of \(len(vars.order)) plans oriented"
		"run":   _runID
		go:      "\(len(_inRun)-len(_owedInRun)) of \(len(_inRun)) plans proved"
	}
	let unit = vars.plans[[if vars.worked != "" {vars.worked}, vars.unit][0]]
	let scopes = {
		"run": (_revisions & {#ids: _inRun}).out
		review: (_revisions & {#ids: vars.scope}).out
		edit: (_revisions & {#ids: vars.scope}).out
		go: "\(unit.id)@\(unit.revision), seams " +
			strings.Join([for s in unit.planning_orientation.owner_seams {s.id}], "/")
	}
	let scope = [
		if len(vars.order) == 0 {"brief revision \(vars.brief.revision)"},
		if scopes[last] != _|_ {scopes[last]},
		(_revisions & {#ids: vars.order}).out,
	][0]
	let checkpoint = [
		if len(vars.checkpoint) > 0 {vars.checkpoint.status},
		if vars.worked != "" {"closed on tree \(strings.SliceRunes(vars.tree, 0, 7))"},
		"none",
	][0]
	ran: "→ ran roi:\(last) (scope \(scope); checkpoint \(checkpoint); \(*results[last] | "now at \(run.state)"))"

	// By why drive stopped: ROI's word for it, and what the operator does next.
	let why = drive.out.stop
	let reasons = {final: "terminal", gate: "mandatory_pause:\(run.state)", constraint: "operator_constraint"}
	let status = "`machine status \(run.id)`"
	let keys = {
		verify_gate:  " verdict=… notes=…"
		publish_gate: " artifact_refs=… summary=…"
		handoff_gate: publish_gate
	}
	let advice = {
		final:      "The mission is over, and nothing is left to do."
		gate:       "Read \(status), then decide with `machine approve \(run.id)\(*keys[run.state] | "")`."
		held:       hold
		constraint: "Do the go stage yourself, or drive again without `drive only`."
		no_worker:  "Do the \(stage) stage as \(status) says, or drive with --worker."
	}
	report: [
		"mission_id: \(run.id)",
		"stages_run_this_invocation: [\(strings.Join([for s in done {"roi:\(s)"}], ", "))]",
		"stop_reason: " + (*reasons[why] | why),
		if _strict {"verification_policy: strict"},
		"next_actions: [\(strings.Join(_nextActions, ", "))]",
		"→ " + (*advice[why] | "See what the \(stage) stage still needs in \(status), then drive again."),
	]
}
