// A lifecycle to start from: do some work, pass a check, and get a person's word.
// Try it with: machine start example goal='Fix the build'
name:    "example"
doc:     "Takes one goal through a check to a person's approval."
initial: "working"

// Policy values. The one after * is the default.
settings: {
	check:     *"make test" | string
	max_tries: *3 | int
}

// What `machine start` takes.
input: {
	// What the work is to achieve.
	goal: string
}

// The run's memory, with first values.
vars: tries: *0 | int

// Events that every unfinished state accepts.
on: abort: next: [{to: "abandoned"}]

states: {
	// A waiting state shows its instruction, and waits for an event.
	working: {
		instruct: "\(input.goal). Then step `done`."
		on: done: next: [{to: "checking"}]
	}

	// An automatic state runs its effects, then takes the first branch whose `when` holds.
	checking: {
		do: test: {effect: "exec", with: argv: ["sh", "-c", settings.check]}
		next: [
			{when: do.test.out.exit == 0, to: "accepted"},
			{when: vars.tries+1 >= settings.max_tries, to: "abandoned", refuse: "out of tries"},
			{to: "working", set: tries: vars.tries + 1, refuse: "`\(settings.check)` exits \(do.test.out.exit)"},
		]
	}

	// A gate stops the run in front of a state until a person runs `machine approve` or `machine reject`.
	accepted: {
		gate: {ask: "Accept this? \(input.goal)", reject: "working"}
		final: true
		returns: status: "accepted"
	}

	abandoned: {
		final: true
		returns: status: "abandoned"
	}
}

// Rules are proved over every path whenever the spec loads. An edit that breaks one is refused.
rules: {
	checked: {from: "working", to: "accepted", through: "checking"}
	agreed: {to: "accepted", approved: "accepted"}
}
