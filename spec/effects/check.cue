package effects

// Runs a shell line as evidence about one git tree, which it keeps under refs/machine/.
// It runs as exec does, at the top of the checkout, with both streams read as one.
// MACHINE_MAIN holds the path of the main checkout.
effect: check: {
	with: {
		// A line for sh.
		command!: string
		// The checkout. Default: run.dir.
		dir?: string
		// The tree or commit under test. Default: the fingerprint of dir.
		// Unless away is set, dir must hold it: any difference shows in created or modified.
		tree?: string
		// Run in a throwaway checkout of tree, and leave dir alone.
		away?: bool
		// The folder that holds the throwaway checkout. Default: the system's temporary folder.
		scratch?: string
		// A shell line that prepares a throwaway checkout. It is not run in dir.
		setup?: string
		// Files that do not count.
		ignore?: #Paths
		// A duration such as "10m", for setup and command each. Default: no limit.
		timeout?: #Duration
		// Text to look for in the whole output, with colour codes removed.
		expect?: string
		// Named lists of regular expressions, tried on every line of the output.
		patterns?: [string]: [...string]
		// Regular expressions whose first group, on a line of the output, names a failing test.
		failures?: [...string]
		// Names of tests that may fail, with their subtests (NAME/…).
		tolerate?: [...string]
		// Variables to set, where they are unset.
		env?: [string]: string
		// Regular expressions for commands that judge nothing, such as echo. A failure that only such
		// commands follow, after "|", ";" or "||", is the result of the line.
		neutral?: [...string]
		// Read the tests by name. MACHINE_REPORTS then holds an empty folder for reports.
		names?: #Names
		// Use a checkout that is kept warm in place of a throwaway one. It holds the tracked files
		// and what setup makes, and nothing that an earlier command left.
		clean?: #Clean
		// With names: what to compare them with.
		against?: #Against
	}
	out: {
		command: string
		// The tree it ran on.
		tree: string
		// As for exec.
		exit: int
		// "failed" is an ordinary non-zero exit. Those that say nothing about the code are
		// "unrunnable" (126, 127, or the checkout is gone), "timeout" (also 124), "signal" and
		// "setup" (setup failed).
		outcome: "passed" | "failed" | "unrunnable" | "timeout" | "signal" | "setup"
		// It passed, or it failed naming some tests and only tolerated ones. With names, no other
		// test failed, whatever the exit status, and no report is at fault.
		ok: bool
		// The outcome in words that follow "the check", such as "exits 1".
		ending: string
		// The start and end of the output, 6 KiB at most.
		output: string
		// A file with the first and last 256 KiB of the output.
		log: string
		// Whether expect appeared. True if there is none.
		found: bool
		// For each list in patterns, whether any line matched.
		matched: [string]: bool
		// The names that failures found, sorted; 1,000 at most.
		failing: [...string]
		// Files that it made and git does not ignore. A new folder of over 20 is given as "NAME/".
		created: [...string]
		// Files of the tree that were changed or deleted while it ran.
		modified: [...string]
		// The SHA-256 of each plain file in created. Absent if there are none, like the next three.
		made?: [string]: string
		// The ignored files that a clean checkout took from the worktree, on one line.
		borrowed?: string
		// The files of the tree that setup changed, on one line.
		by_setup?: string
		// After a failure in a clean checkout: the worktree's files that it lacks, on one line.
		left_out?: string
		// Only with names.
		tests?: #Tests
	}
}

#Clean: {
	// The commit that the work builds on. What setup makes from other trees serves only them.
	base?: string
	// The worker's checkout.
	worktree?: string
	// Without setup: globs of ignored files to copy from the main checkout, or else from the worktree.
	// The worktree comes first if the work changes a manifest.
	carry?: [...string]
	// Globs of folders that stay, because their tools know what in them is out of date.
	caches?: [...string]
	// Globs of the files that say what setup installs. If one differs, setup starts from nothing.
	manifests?: [...string]
	// Globs of the files that setup makes nothing from.
	tests?: [...string]
	// Regular expressions for commands that depend on the manifests alone. A setup of only such commands
	// is not repeated, unless builds matches the text of a manifest at the top.
	installers?: [...string]
	builds?: string
	// Whether to go on in the checkout that the last command held, and to hold it after a pass.
	follows?: bool
	holds?:   bool
}
