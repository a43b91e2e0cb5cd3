package lifecycle

import "regexp"

// The verbs of the original's /auto-resume and /auto-pulse: the event of each, and the key of the words after the run.
_verbs: {
	continue: event: "continue"
	resume: event:   "continue"
	tick: event:     "tick"
	pulse: event:    "tick"
	advance: event:  "advance"
	pause: {event: "pause", key: "why"}
	abort: {event: "abort", key: "why"}
	retry: {event: "retry", key: "unit"}
	skip: {event: "skip", key: "unit"}
}

states: addressing: {
	doc: "Tells a verb and its run from free text that starts with the same word."
	let meant = _verbs[vars.verb]
	let id = vars.operands[0]
	let resuming = meant.event == "continue"
	let theirs = [for f in do.original.out.files if f.values.id == id {f}]
	do: {
		look: {
			effect: "run.query"
			with: {ids: [id], lifecycles: ["auto-run"], brief: true}

			// A reason is kept as it was typed, options and all, but for its quotes.
			let rest = regexp.ReplaceAll(#"^\S+\s+\S+\s*"#, vars.request, "")
			let more = rest != ""
			let quoted = len(vars.operands) == 2 && rest =~ #"^["']"#
			let found = {chosen: id, operands: [if quoted {vars.operands[1]}, if more && !quoted {rest}], request: ""}
			then: [
				{
					when:    look.out.total > 0 && meant.event == "advance"
					invalid: "a plan ends only with a review that finds no gaps: see `machine status \(id)`"
				},
				{
					when:    look.out.total > 0 && more && meant.key == _|_
					invalid: "\(vars.verb) takes only a run: args='\(vars.verb) \(id)'"
				},
				{
					when:    look.out.total > 0 && !more && (*meant.key | "") == "unit"
					invalid: "\(vars.verb) needs a unit: args='\(vars.verb) \(id) UNIT'"
				},
				{
					when: look.out.total > 0 && resuming
					to:   "tidying"
					set: {found, verb: "", situation: "in-flight", runs: [id], headline: "\(id) was asked for."}
				},
				{when: look.out.total > 0, to: "tidying", set: found},
			]
		}
		original: _originalRuns
	}
	fail: "undetected"
	next: [
		{when: len(theirs) > 0, to: "deferring", set: {chosen: id, originals: theirs}},
		{
			when:    id =~ "-[0-9]{4}-[0-9]{2}" || resuming && len(vars.operands) == 1
			invalid: "there is no run \"\(id)\": `machine status` lists them"
		},
		{to: "tidying", set: verb: ""},
	]
}

states: steering: {
	doc: "Sends the verb's event to its run."
	let meant = _verbs[vars.verb]
	let status = "machine status \(vars.chosen)"
	do: step: {effect: "run.step", when: !input.detect, with: {
		id:    vars.chosen
		event: meant.event
		if len(vars.operands) > 0 {args: (meant.key): vars.operands[0]}
	}}
	fail: "failing"
	next: [
		{when: input.detect, to: "stating", set: headline: "\(vars.chosen) is to be sent \(meant.event)."},
		_refusal & {when: do.step.out.refusal != _|_, #why: do.step.out.refusal},
		{
			to:  "routed"
			say: "\(vars.chosen) is now at \(do.step.out.state): `\(status)`."
			set: outcome: {action: meant.event, run_id: vars.chosen, command: status}
		},
	]
}
