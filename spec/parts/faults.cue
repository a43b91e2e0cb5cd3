package parts

import (
	"list"
	"strings"
)

// What is wrong with the result of one of a stage's commands.
_Faults: {
	#what:   string
	#result: _
	#diff:   _
	#stages: _
	#index:  int
	#expect: string
	#cures:  _
	#known_red: [...string]

	#known: bool // the failure needs no expect

	let stage = #stages[#index]
	let tests = #result.tests
	let the = "the \(*_commandName[#what] | #what)"
	let miss = (#Miss & {result: #result, want: stage.want, expect: #expect, known_red: #known_red}).out
	let output = (#Output & {result: #result}).out
	let redo = [for i, s in #stages if i < #index && s.again {", or step `\(s.name)` again"}, ""][0]
	let steered = [
		if !list.Contains(stage.differ, "tests") {#diff.sets.steering.text},
		if list.Contains(stage.frozen, "tests") {#diff.since.steering.text},
		"",
	][0]
	let failure = [
		if #diff.round != _|_
		if (*tests.old | false) || #diff.round.sets.tests.text+#diff.round.sets.programs.text == "" {
			"this cycle needs a failure of its own, and no new or changed test fails; write one first\(output)"
		},
		if tests.absent != "" {"\(the) names \(tests.absent), which does not exist; write the test first\(output)"},
		if #diff.sets.tests.text == "" && tests.failing.count == 0 && (_Idle & {#result: ran}).out {
			"\(the) ran no tests, and none has changed; write the test first\(output)"
		},
		if #expect == "" && !#known && !tests.fresh && #result.output != "" {
			let why = [
				if tests.red.count > 0 && tests.crashed {"its tests crash or do not build"},
				if tests.red.count > 0 {"no test fails that does not fail at the base"},
				"it names no test that fails",
			][0]
			"\(the) \(#result.ending), but \(why); " +
			"if that is the failure you meant, step `\(stage.name)` with expect= and some text of it\(output)"
		},
	]
	let ran = #result
	lines: [
		if len(#result.modified) > 0 {
			"files changed while \(the) ran: \(strings.Join(#result.modified, ", ")); " +
			"it must leave the work as it is, so keep or undo each change, " +
			"delete what is only its output, and step `\(stage.name)` again"
		},
		if steered != "" && !tests.named && #result.ok && list.Contains(["check", "oracle", "own_oracle"], #what) {
			"\(the) names no tests, so what can switch them off may not change: \(steered); undo those changes\(redo)"
		},
		if miss != "" {"\(the) \(miss)\(output)"},
		if #what == "check" && #cures.check != _|_ && (#result.outcome == "unrunnable" || tests.absent != "" ||
			(_Idle & {#result: ran}).out && miss != "" ||
			stage.want == "fail" && #result.outcome == "passed" && miss != "") {
			"if the check is the wrong one: \(#cures.check)"
		},
		if miss == "" && stage.want == "fail" for i, line in failure if i == 0 {line},
		if tests.unproved.count > 0 {
			"tests that were red did not run and pass in \(the): \(tests.unproved.text); make them run\(redo)"
		},
		if tests.skips.count > 0 {
			"new tests are skipped, and were never seen to fail: \(tests.skips.text); make them run or, " +
			"if another new test passes, step `\(stage.name)` with retire=NAME reason=…"
		},
		if tests.unshown {"no test passed in \(the) that is new, or in a package or file whose tests have changed"},
		if tests.lost.count > 0 {
			"tests that passed \([if #diff.round != _|_ {"before"}, "at the base"][0]) are gone or skipped: " +
			"\(tests.lost.text); " +
			"bring them back, or step `\(stage.name)` with retire=NAME reason=…"
		},
	]
}

_commandName: own_oracle: "task's own oracle"

// Says that a worktree had to be made again.
_Remade: {
	job:  _
	vars: _
	out: strings.Join([
		"the worktree \(job.worktree) was gone, and has been made again from the branch \(job.branch)",
		if vars.proved != "" {
			"to get its files back as they were at \(vars.proved), " +
			"run there: git restore --source=\(vars.evidence[vars.proved].tree) ."
		},
	], "; ")
}
