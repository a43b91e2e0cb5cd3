package parts

import (
	"list"
	"strings"
)

// Small functions: unify one with its inputs, and read out.

// The files that are not work, for an effect's ignore.
#Ignore: {
	settings: _
	vars:     _
	out: {globs: settings.ignore, paths: vars.created}
}

// The classes of files, for the sets of git.changes. A test outside the surface is in two.
#Classes: {
	job:  _
	vars: _
	let testing = list.Concat([job.tests, vars.scripts])
	out: {
		outside: {globs: ["**"], except: job.surface}
		tests: {globs: testing, except: job.source}
		source: {globs: job.surface, except: testing, spare: job.source}
	}
}

// The arguments that every check shares.
#Check: {
	settings: _
	vars:     _
	out: {
		timeout: settings.timeout
		ignore: {globs: settings.ignore, paths: vars.created}
		patterns: {none: settings.no_tests, some: settings.some_tests}
		failures: settings.failures
	}
}

// Why the result of a check is not what a stage wants, in words that follow "the check"; or "".
#Miss: {
	result: _
	want:   *"pass" | "fail"
	expect: *"" | string
	out: [
		if want == "pass" if !result.ok {result.ending},
		if want == "pass" if result.matched.none && !result.matched.some {"ran no tests"},
		if want == "fail" if result.outcome == "passed" {"passes, but it must fail at this stage"},
		if want == "fail" if result.outcome != "failed" {"\(result.ending), which is not a failing test"},
		if want == "fail" if !result.found {"\(result.ending), but its output lacks the expected text: \(expect)"},
		"",
	][0]
}

// The end of a message about a check: what it printed.
#Output: {
	result: _
	out:    strings.TrimSuffix("\n\(result.output)", "\n")
}

_className: {tests: "tests and their scripts", source: "production code"}
