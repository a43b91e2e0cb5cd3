package parts

import (
	"list"
	"strings"
)

// What the proofs in vars.evidence show and leave open, as lines for a person.
#Account: {
	stages: _
	vars:   _

	let cycles = list.Concat([*vars.cycles | [], [vars.evidence]])
	let proofs = [for n, cycle in cycles for s in stages {
		stage: s
		label: s.name + [if len(cycles) > 1 {" \(n+1)"}, ""][0]
		cycle[s.name]
	}]
	let last = proofs[len(proofs)-1]
	let ends = [for p in proofs if p.stage.name == last.stage.name {p}]
	let runs = [for p in ends for r in p.runs if r.tests != _|_ {r}]
	let reds = [for p in proofs if p.stage.want == "fail" for r in p.runs if r.tests != _|_ {r.tests}]
	let reasons = strings.Join([for r in vars.retirements {r.reason}], "; ")
	let files = *last.files | {}

	let crashed = list.Contains([for red in reds {red.crashed}], true)

	// Whether the work is meant to add tests, of which none was seen to fail.
	let unseen = list.Contains(last.stage.needs, "tests") || crashed

	let ran = [
		for p in proofs for r in p.runs {
			let printing = [if (*p.expect | "") != "" {", printing: \(p.expect)"}, ""][0]
			let count = [if (*r.tests.passed | 0) > 0 && p.stage.want == "pass" {" (\(r.tests.passed) passed)"}, ""][0]
			"\(p.label): `\(r.command)` exits \(r.exit)\(printing)\(count)"
		},
		for red in reds if red.red != "" && !red.crashed {"From red to green: \(red.red)"},
	]
	let inferred = [
		for red in reds if red.red != "" && red.crashed {"At red, tests crashed or did not build: \(red.red)"},
		for r in runs if r.tests.red != "" {"Passing now, but never seen to fail by name: \(r.tests.red)"},
		if last.control != _|_ if !last.control.passed {
			"With \(last.control.files) destroyed the check fails, so it reads at least one of them."
		},
	]
	let open = [
		if last.control != _|_ if last.control.passed {
			"Not shown to be tested: the check passes with \(last.control.files) destroyed."
		},
		for aside in *vars.asides | [] {"Written before the proof, and set aside at \(aside)"},
		for p in ends if p.files.revised != _|_ {"A later cycle changed tests that had passed: \(p.files.revised)"},
		if files.tests != _|_ && !warns {"No failing test was shown, and tests were edited: \(files.tests)"},
		for red in reds if red.dropped != "" {"Red was proved again, without: \(red.dropped)"},
		for p in proofs if p.rewritten != _|_ {
			"Tests were changed after a red that named none, so one may have been dropped: \(p.rewritten)"
		},
		for r in runs for line in [
			if !r.tests.named {"Judged by exit status alone, as it names no tests: `\(r.command)`"},
			if r.tests.named && r.tests.base == "nameless" {"No test was compared with the base, which names none."},
			if r.tests.named && r.tests.base == "failed" {
				"The base did not run all its tests, so one may have gone unnoticed."
			},
			if r.tests.dormant != "" {"New tests that are skipped: \(r.tests.dormant)"},
			if r.tests.base == "named" && r.tests.gained == 0 && unseen {"No test passed that the base lacks."},
			if r.tests.named && crashed && files.mixed != _|_ {
				"Red named no test, so a new one may be switched off in: \(files.mixed)"
			},
			if r.tests.unrun != "" {"No test has passed where red crashed: \(r.tests.unrun)"},
			if r.tests.retired != "" {"Retired: \(r.tests.retired) (\(reasons))"},
			if r.tests.tolerated != "" {
				"Tolerated, as they fail at the base too: \(r.tests.tolerated). " +
				"What follows them in `\(r.command)` may not have run."
			},
			if r.tests.flaky != "" {"Flaky, having failed and then passed on these files: \(r.tests.flaky)"},
			if r.tests.unasked {"Passed only on a second run, when not asked for names: `\(r.command)`"},
			if r.tests.set != "" {"Run with the worker's \(r.tests.set)"},
			if r.borrowed != _|_ {"The clean checkout borrowed from the worktree: \(r.borrowed)"},
			if r.by_setup != _|_ {"Setup changed files of the commit before they were tested: \(r.by_setup)"},
		] {line},
		for kind, words in {
			protected: "Protected files changed"
			programs:  "Programs that the commands run changed"
			mixed:     "Mixed files changed"
			inline:    "Inline tests changed"
			examples:  "Existing examples in comments changed"
			comments:  "Comments changed in code"
			edited:    "Existing tests changed outside the surface"
			unfrozen:  "Counted as production code, though they look like tests"
			unusual:   "Counted as tests, though they do not look like any"
			leaving:   "Paths that leave the repository"
		} if files[kind] != _|_ {"\(words): \(files[kind])"},
	]

	// The line, if any, that must come first.
	let warns = (_Unbound & {#of: stages}).out && files.code != _|_
	warning: [if warns {
		"No failing test was shown for this change to production code. Edited tests: \(*files.tests | "none")"
	}]

	// What was shown, the part of that which no list of checks gives, and what is unusual.
	// Each is one line, whatever users' text it holds.
	shown: (_Lines & {#of: list.Concat([ran, inferred])}).out
	besides: (_Lines & {#of: inferred}).out
	unusual: (_Lines & {#of: open}).out
}

_Lines: {
	#of: _
	out: [for i, line in #of if !list.Contains(list.Take(#of, i), line) {strings.Replace(line, "\n", "\\n", -1)}]
}

// What vars.evidence keeps of the changed files that a person should know of.
_Noted: {
	#diff: _
	let sets = #diff.sets
	let round = *#diff.round.sets.tests | {paths: [], added: []}
	let edited = [for file in sets.foreign.paths if !list.Contains(sets.foreign.added, file) {file}]
	let mixed = [for file in sets.mixed.paths if !list.Contains(sets.programs.paths, file) {file}]
	let unfrozen = [for file in sets.testlike.paths if list.Contains(sets.source.paths, file) {file}]
	out: {
		for kind, text in {
			"unfrozen": strings.Join(unfrozen, ", ")
			unusual:    sets.unusual.text
			protected:  sets.protected.text
			programs:   sets.programs.text
			"mixed":    strings.Join(mixed, ", ")
			inline:     *#diff.inline | ""
			examples:   *#diff.examples | ""
			comments:   *#diff.comments | ""
			"edited":   strings.Join(edited, ", ")
			leaving:    *#diff.leaving | ""
			revised: strings.Join([for file in round.paths if !list.Contains(round.added, file) {file}], ", ")
			if sets.code != _|_ {code: sets.code.text, tests: sets.tests.text}
		} if text != "" {(kind): text}
	}
}
