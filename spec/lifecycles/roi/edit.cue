package roi

import "list"

// The plans that the verdict failed.
_failed: [for id in vars.scope if list.Contains(_owed, id) {id}]

states: edit: {
	instruct: [
		_briefText,
		"Came back: \(vars.feedback)",
		"If a plan is at fault, step `plan_revise`. If only the work is, step `run_resume`. Change no file yet.",
		if len(_failed) == 0 {"If neither is, step `verify_evaluate` to ask for a verdict again."},
	]
	scope: {dir: vars.root, write: []}
	on: {
		run_resume: {
			doc: "Work on the plans again."
			// Beside those that the verdict failed. Default: all that were judged, if it failed none.
			data: plan_ids: [...string]
			let reopened = _sendBack & {#proof: "reopened", #feedback: vars.feedback}
			let resume = {to: "choosing", say: ["run_id: \(_runID)", "fix_type: execution"]}
			next: [
				resume & {when: len(data.plan_ids) == 0 && len(_failed) > 0},
				resume & {when: len(data.plan_ids) == 0, set: (reopened & {#ids: vars.scope}).out},
				_refuseUnlessAmong & {#ids: data.plan_ids, #among: _inRun},
				resume & {set: (reopened & {#ids: data.plan_ids}).out},
			]
		}
		verify_evaluate: {
			doc: "Ask for a verdict on the same proof."
			next: [
				{when: len(_failed) > 0, deny: "a failed verdict needs newer proof: step run_resume or plan_revise"},
				{to: "verify_gate"},
			]
		}
	}
}
