package roi

import "strings"

drive: {
	stage:   _stage
	workers: settings.workers
	dir:     vars.root
	recheck: "orientation_check"
	hold: [if _holds[run.state] != _|_ {_holds[run.state]}, ""][0]
	constraints: {
		"drive only": stop: _stage == "go"
		strict: {event: "policy_strict", env: "ROI_STRICT_VERIFY"}
		verified: event: "policy_strict"
	}

	let done = drive.out.stages
	let last = done[len(done)-1]
	ran: "→ ran roi:\(last) (\([if _details[last] != _|_ {_details[last]}, "now at \(run.state)"][0]))"

	let why = drive.out.stop
	report: [
		"mission_id: \(run.id)",
		"stages_run_this_invocation: [\(strings.Join([for s in done {"roi:\(s)"}], ", "))]",
		"stop_reason: " + [
			if why == "final" {"terminal"},
			if why == "gate" {"mandatory_pause:\(run.state)"},
			if why == "constraint" {"operator_constraint"},
			why,
		][0],
		if _strict {"verification_policy: strict"},
		"next_actions: [\(strings.Join(_nextActions, ", "))]",
		"→ " + [
			if why == "final" {"The mission is over, and nothing is left to do."},
			if why == "gate" {"Read `machine status \(run.id)`, then decide with `machine approve \(run.id)\(_approval)`."},
			if why == "held" {_holds[run.state]},
			if why == "constraint" {"Do the go stage yourself, or drive again without `drive only`."},
			if why == "no_worker" {"Do the \(_stage) stage as `machine status \(run.id)` says, or drive with --worker."},
			"See what the \(_stage) stage still needs in `machine status \(run.id)`, then drive again.",
		][0],
	]
}

_stage: [
	if run.state == "working" {"go"},
	if run.state =~ "_review$" {"review"},
	if run.state =~ "drifted$" {"outline"},
	if run.state == "cancelled" {"run"},
	run.state,
][0]

// Where only the operator can say whether the mission goes on.
_holds: {
	cancelled: "The run is cancelled; to go on, run `machine step \(run.id) run_create`."
	blocked:   "The run is blocked; put that right, then run `machine step \(run.id) run_resume`."
	publish:   "You declined to publish; see `machine status \(run.id)` for the ways on."
}

_details: {
	clarify: "brief revision \(vars.brief.revision)"
	source:  "findings: \(len(vars.findings))"
	outline: "\(len(vars.order)-len(_unoriented)) of \(len(vars.order)) plans oriented"
	"run":   _runID
	go:      "\(len(vars.order)-len(_owed)) of \(len(vars.order)) plans proved"
}

_approval: [
	if run.state == "verify_gate" {" verdict=… notes=…"},
	if run.state == "publish_gate" || run.state == "handoff_gate" {" artifact_refs=… summary=…"},
	"",
][0]
