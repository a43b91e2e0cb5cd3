package effects

// How a check gets the names of its tests. It reads go test -v and -json, libtest, TAP and
// unittest -v in the output, and those, JUnit XML and Jest's JSON in reports.
#Names: {
	// Whether to ask the runners. A run that fails, perhaps because of that, is repeated without.
	ask?: bool
	// By a name, whose ending is that of the report.
	runners?: [string]: #Runner
	// Leave the output unread.
	reports_only?: bool
	// Globs of reports in the checkout. Only those that the run wrote are read.
	reports?: [...string]
	// What to replace in names, so that they stay the same.
	renames?: [...{match!: string, with!: string}]
	// Regular expressions for lines that count tests, in groups named passed, total and skipped.
	tallies?: [...string]
	// More variables to list in set.
	watch?: [...string]
	// A file that passes as one test has run none, if its text matches this regular expression.
	hollow?: string
}

#Runner: {
	// The variable, and what to add to it. {report} stands for a quoted file to write.
	variable!: string
	add!:      string
	// A shell line that prints the value to add to, where the variable is unset.
	current?: string
	// Globs of files, one of which the checkout must have.
	needs?: [...string]
	// It is not asked if this matches the variable, the command, a file that it names or one in reads.
	unless?: string
	reads?: [...string]
	// A regular expression for output which says that the request was not understood.
	doubt?: string
	// How the lines start that the request adds, and that output leaves out.
	noise?: [...string]
}

#Against: {
	// The commit that the work builds on. What commands give on it is shared by all runs.
	base!: string
	// The tree of earlier, finished work. A failure must be new to it, and what passed there must pass.
	floor?: string
	// The shell line of the whole suite, whose results on the base serve for other commands too.
	suite?: string
	want?:  "pass" | "fail"
	// Whether every test that passed on the base must pass.
	whole?: bool
	// Globs of tests that may be gone or skipped.
	retire?: [...string]
	// Test files that are gone. They count as tests where the base gives no names.
	deleted?: [...string]
	// Whether tests may fail that fail on the base too, if it ends with the same status.
	tolerate?: bool
	// Whether the command has given names before.
	named?: bool
	// The files that are tests.
	tests?: #Paths
	// An earlier failure: its red_list, crashed and tree, and the test files that were changed for it.
	// With edited, the base has one of those. Its tests are never tolerated; with prove, they must pass.
	red?: {list?: string, crashed?: bool, tree?: string, changed?: [...string], edited?: bool, prove?: bool}
}

#Tests: {
	// Whether any test was named, and how many ended in each way.
	named:   bool
	passed:  int
	failed:  int
	skipped: int
	// The whole list, a line for each test, and its SHA-256; or "".
	file: string
	hash: string
	// Which report is cut short, malformed or left from an earlier run; or "".
	problem: string
	// Whether the names or the tallies say that no test ran.
	idle: bool
	// Whether it passed only when it was not asked for names.
	unasked: bool
	// The runners' variables that were set already, and those of env that were overruled, on one line.
	set: string
	// What failed, crashed or did not build, and is not tolerated.
	failing: #Some
	// What failed on this tree before, and now passes.
	flaky: #Some

	// For a failure: the tests that fail anew, or else all that fail, and the hash of that list.
	// For a pass after a crash: the tests that red could have meant.
	red:      #Some
	red_list: string
	// Whether a test fails that does not on the base; and whether some crashed, or none was named.
	fresh:   bool
	crashed: bool
	// True if all that fails fails on the floor too, and else absent.
	old?: bool
	// The tests of an earlier failure that are red no longer.
	dropped: #Some
	// Test files that the command names and lacks, on one line.
	absent: string

	// For a pass: whether it gives no names, though it or the base did.
	muted: bool
	// Red tests that did not run and pass.
	unproved: #Some
	// After a crash: new tests that are skipped, and whether none passed that red could have meant.
	skips:   #Some
	unshown: bool
	// The packages or files that crashed, and in which no test has passed now.
	unrun: #Some
	// With whole: how the base ran, and its passing tests that are gone or skipped.
	base:    "" | "named" | "nameless" | "failed"
	lost:    #Some
	retired: #Some
	// With whole: the new tests that are skipped, and how many new ones passed.
	dormant: #Some
	gained:  int
	// What failed, and fails on the base too.
	tolerated: #Some
}

// How many tests, and the first 20 on one line.
#Some: {count: int, text: string}
