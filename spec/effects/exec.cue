package effects

// Runs a program and waits for it. A non-zero exit is a result; a program that cannot be
// started is an error. It gets no controlling terminal, and MACHINE_RUN holds the run's id.
// Whatever it started ends with it, on timeout, on Ctrl-C, and when machine is killed.
effect: exec: {
	with: {
		// The program and its arguments. No shell reads them.
		argv!: [string, ...string]
		// Where it runs. Default: run.dir.
		dir?: string
		// Added to the environment.
		env?: [string]: string
		// Its standard input. Default: none.
		stdin?: string
		// A duration such as "90s" or "10m". Default: no limit.
		timeout?: #Duration
		// Let what it starts live on, such as a server. It then gets neither MACHINE_RUN nor
		// the variables that name our caller.
		detach?: bool
	}
	out: {
		// The exit status: 128 plus the number of a signal that ended it, or 124 on timeout.
		exit: int
		// The first and last 128 KiB of each stream.
		stdout: string
		stderr: string
		// Whether the middle of either stream was dropped.
		truncated: bool
		timed_out: bool
	}
	binds: ["exit", "stdout"]
}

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
		// It passed, or it failed naming some tests and only tolerated ones.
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
	}
}

// Reads shell lines, running nothing, to find what decides their exit status.
// Commands that only feed a pipe or a substitution are left out.
effect: "shell.programs": {
	with: {
		lines!: [...string]
		// Programs, as globs, whose first argument is a script: "sh", "python*".
		interpreters?: [...string]
		// Programs that run the rest of their arguments: "env", "timeout".
		wrappers?: [...string]
		// For a program, globs of the files that tell it what to do: make: ["**/Makefile"].
		reads?: [string]: [...string]
	}
	out: {
		// Globs for the scripts that the lines run and the files that their programs read,
		// relative to the folder in which the lines start.
		files: [...string]
		// Why a line is not valid shell, or "".
		problem: string
	}
}
