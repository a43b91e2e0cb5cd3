package lifecycle

// The end of every instruction.
_walls: "Settle mechanical questions yourself. At a wall that only a person can clear, pause with the reason."

_pause: {
	#to:  string
	last: true
	doc:  "Only a person can clear the way."
	data: why: *"no reason was given" | string & !=""
	next: [{to: #to, set: {_halt, blocked_on: data.why}}]
}

_paused: {
	instruct: "Paused: \(vars.blocked_on). Tell the user, and continue only on their word."
	may_stop: true
	on: continue: doc: "The pause is over."
}

// Each phase pauses in a state of its own, so that the rules can prove that a pause skips nothing.
states: {
	brainstorm_paused: _paused & {on: continue: next: [{to: "brainstorming", set: _resumed}]}
	plan_paused: _paused & {on: continue: next: [
		{when: vars.step == "plan", to: "planning", set: _resumed},
		{when: vars.step == "deepen", to: "deepening", set: _resumed},
		{to: "reviewing", set: _resumed},
	]}
	pick_paused: _paused & {on: continue: next: [{to: "picking", set: _resumed}]}
	list_paused: _paused & {on: continue: next: [{to: "listing", set: _resumed}]}

	// Units that were dispatched before the pause may still report.
	work_paused: _paused & {on: {
		continue: next: [{to: "checking", set: _resumed}]
		verdict: _verdict
		stall:   _stall
		retry:   _retry
		skip:    _skip
	}}
}

on: continue: {
	doc:  _takeover
	last: true
	next: [_ownedElsewhere, {set: _resumed}]
}

_takeover: "This conversation takes the run over."

_ownedElsewhere: {
	let owner = *run.owner | ""
	let idle = run.unix - vars.beat
	when: owner != "" && owner != (*run.caller | "") && idle <= settings.live_seconds
	deny: "\(run.id) is live in another conversation (\(owner)): " +
		"pause it first, or wait \(settings.live_seconds-idle+1) seconds"
}
