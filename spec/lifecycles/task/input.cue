package task

// Types: feature, bug and chore begin with a failing test. refactor changes no test, and characterization
// only tests. docs is documentation. maintenance is for what no test can show: a dependency, configuration,
// a rename that tests follow.
input: {
	type!: or(_types)
	// The commit's subject.
	title!: =~"\\S"
	if settings.check+settings.oracle == "" {check!: _}
	if len(settings.surface) == 0 {surface!: _}

	// A shell line that tests this change.
	check?: =~"\\S"
	// Globs of the files that may change.
	surface?: [string, ...string]
	// The commit's body.
	body?: string
	// For the worker.
	description?: string

	// A branch to take up, or . for the uncommitted changes.
	from?: =~"\\S"
	// The branch to land on.
	into?: =~"\\S"
	// A task that must land first.
	after?: =~"\\S"
	// `here` uses this checkout.
	worktree?: string
	// The package that commands and globs start in.
	dir?: =~"\\S"

	// Globs of the tests, if unusual.
	tests?: [...string]
	// Globs of code that looks like tests.
	source?: [...string]
	// A suite to run beside the project's.
	oracle?: =~"\\S"
	// Prepares a fresh checkout.
	setup?: string
	// Text that the failure must hold.
	expect?: =~"\\S"
}
