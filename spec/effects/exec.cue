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
		// Those of them that the lines name themselves. Absent if there are none.
		named?: [...string]
		// Why a line is not valid shell, or "".
		problem: string
	}
}
