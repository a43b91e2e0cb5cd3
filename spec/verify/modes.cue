// Package verify says how a change is proved: which type of task takes which mode, and what
// each stage of a mode demands. The package parts generates states from it.
// The three modes and their pairs come from Rune.
package verify

// What a lifecycle that proves changes puts in its settings.
Settings: {
	modes: [string]: #Mode
	modes: {
		red_then_green: stages: *[_red, _green] | _
		green_baseline: stages: *[_baseline, _preserved] | _
		characterization: stages: *[_characterized] | _
	}

	// The mode that each type of task takes.
	pairs: [string]: or([for name, _ in modes {name}])
	pairs: {
		feature:          *"red_then_green" | _
		bug:              *"red_then_green" | _
		chore:            *"red_then_green" | _
		refactor:         *"green_baseline" | _
		characterization: *"characterization" | _
	}

	// Shell lines that a stage may run, besides the task's own "check" and "oracle".
	commands: [string]: string
	commands: {
		check?:  error("this name is taken; to set the check of every task, use settings.check")
		oracle?: error("this name is taken; to set the suite of every task, use settings.oracle")
	}
	modes: [string]: stages: [...{run: [...or(["check", "oracle", for name, _ in commands {name}])]}]
}

#Mode: stages: [#Stage, ...#Stage]

// A script that a command runs is a test. Mixed files, which are both, may change at any stage.
#Class: "tests" | "source"

#Stage: {
	// The event that claims the stage.
	name: string
	// What the worker is asked to do.
	instruct: string
	// The commands to run, in order, and how each must end.
	// A failure counts only if a test fails anew, or its output holds the text that was expected.
	run: *["check"] | [string, ...string]
	want: *"pass" | "fail"
	// The files that may differ from the base, and those of which one must.
	differ: [...#Class]
	needs: [...#Class | "anything"]
	// The files that must be as they were at the stage before.
	frozen: [...#Class]
	// Whether it can be claimed again later. It is then proved on the files in differ alone,
	// away from the worktree.
	again: *false | bool
	// For the last stage of a mode with no failure: what follows if the check still passes with
	// the changed production code destroyed. The gate is told, or the stage is refused.
	control: *"tell" | "refuse"
}

_red: {
	name:     "red"
	instruct: "Write a test that fails because the behaviour is missing. Change no production code yet."
	want:     "fail"
	differ: ["tests"]
	again: true
}

_green: {
	name:     "green"
	instruct: "Change the production code until the test passes."
	run: ["check", "oracle"]
	differ: ["tests", "source"]
	needs: ["source"]
	frozen: ["tests"]
}

_baseline: {
	name:     "baseline"
	instruct: "Change nothing yet: first show that the tests pass as things stand."
	run: ["check", "oracle"]
}

_preserved: {
	name:     "preserved"
	instruct: "Restructure the production code and keep its behaviour. Leave tests and fixtures alone."
	run: ["check", "oracle"]
	differ: ["source"]
	needs: ["source"]
	control: "refuse"
}

_characterized: {
	name:     "characterized"
	instruct: "Write tests that pass and pin down what the code does today. Change no production code."
	run: ["check", "oracle"]
	differ: ["tests"]
	needs: ["tests"]
}
