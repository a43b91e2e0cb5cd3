package parts

import (
	"path"
	"strings"
)

// Small functions: unify one with its inputs, and read out.

// The files that are not work, for an effect's ignore.
#Ignore: {
	settings: _
	vars:     _
	out: {globs: settings.ignore, paths: vars.created}
}

// How every check is run and read.
#Reading: {
	settings: _
	out: {
		patterns: {none: settings.no_tests, some: settings.some_tests}
		env:     settings.proof.env
		neutral: settings.proof.neutral
		names:   settings.proof.names
	}
}

// The arguments that every check shares.
#Check: {
	settings: _
	vars:     _
	let given = settings
	out: {
		(#Reading & {settings: given}).out
		timeout: settings.timeout
		ignore: {globs: settings.ignore, paths: vars.created}
		failures: settings.failures
	}
}

// The arguments with which a check can use a clean checkout. base is the commit that the work builds on.
#Clean: {
	job:      _
	settings: _
	base:     string
	let chosen = settings.proof.checkouts
	let beside = *job.borrowed.beside | path.Dir(job.worktree, "unix")
	let from = base
	out: {
		setup: job.setup
		if chosen != "" {scratch: path.Resolve(job.main, chosen, "unix")}
		if chosen == "" && !strings.HasPrefix("\(beside)/", "\(job.main)/") {scratch: beside}
		clean: {
			base:       from
			worktree:   job.worktree
			carry:      job.carry
			tests:      settings.tests
			manifests:  settings.proof.manifests
			caches:     settings.proof.caches
			installers: settings.proof.installers
			builds:     settings.proof.builds
			follows?:   bool
			holds?:     bool
		}
	}
}

// Why the result of a check is not what a stage wants, in words that follow "the check"; or "".
#Miss: {
	result: _
	want:   *"pass" | "fail"
	expect: *"" | string
	// The tests that may fail.
	known_red: [...string]
	let unnamed = result.outcome == "failed" && len(result.failing) == 0 && (*result.tests.failed | 0) == 0

	// A runner may exit 0 though a test fails.
	let fails = result.outcome == "failed" || (*result.tests.fresh | false)
	out: [
		if want == "pass" if !result.ok && unnamed && len(known_red) > 0 {
			"\(result.ending) and names no failing test, so known_red cannot apply " +
			"(give settings.failures a pattern whose first group is the name)"
		},
		if want == "pass" if !result.ok {result.ending},
		if want == "pass" if (_Idle & {#result: result}).out {"ran no tests"},
		if want == "pass" if (*result.tests.muted | false) {
			"names no test, though it did before, so nothing shows that they ran"
		},
		if want == "fail" if result.outcome == "passed" && !fails {"passes, but it must fail at this stage"},
		if want == "fail" if !fails {"\(result.ending), which is not a failing test"},
		if want == "fail" if !result.found {"\(result.ending), but its output lacks the expected text: \(expect)"},
		"",
	][0]
}

_Idle: {
	#result: _
	let counted = (*#result.tests.passed | 0) > 0
	out: (*#result.tests.idle | false) || #result.matched.none && !#result.matched.some && !counted
}

// The end of a message about a check: what it printed, and what a clean checkout lacked.
#Output: {
	result: _
	out: strings.Join([
		strings.TrimSuffix("\n\(result.output)", "\n"),
		if result.left_out != _|_ {
			"\nit ran in a clean checkout, which lacks these files of the worktree: \(result.left_out)" +
			"\nif one is part of the work, git must not ignore it; any other must come from setup or carry"
		},
	], "")
}
