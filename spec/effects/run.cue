package effects

// A run, as other runs see it.
#RunInfo: {
	id:        string
	lifecycle: string
	state:     string
	phase:     "waiting" | "awaiting" | "gate" | "running" | "interrupted" | "final"
	// When it was started and when it last moved, as RFC 3339.
	started: string
	updated: string
	// The same, as seconds.
	updated_unix: int
	parent?:      string
	owner?:       string
	// What it was started with, its summary and its return. A brief query leaves these out.
	args?: {...}
	summary?: {...}
	returns?: {...}
}

// Starts a child run and advances it to its first pause.
// A child that turns the start down, and an id that is in use, are errors.
effect: "run.start": {
	with: {
		// Found as by `machine start`, policy file included.
		lifecycle: string
		// Default: the lifecycle's name and a number.
		id?: string
		// The child's input.
		args?: {...}
		// Settings for a built-in child. One that the child's own policy file names is left as that says.
		settings?: {...}
		// Where the child is started. Default: run.dir.
		dir?: string
		// Make it a result if the child turns the start down. Its id is then "".
		may_refuse?: bool
	}
	out: {
		#RunInfo

		// Why no run was started, and whether the cause is bad input.
		refusal?: string
		invalid?: bool
	}
}

// Gives the settings that a run of a lifecycle would have, if it were started now.
effect: "run.settings": {
	with: {
		// As for run.start.
		lifecycle!: string
		dir?:       string
	}
	out: settings: {...}
}

// Sends an event to another run, or with none resumes it. It cannot pass a gate.
effect: "run.step": {
	with: {
		id:     string
		event?: string
		args?: {...}
	}
	out: {
		#RunInfo

		// Why that run refused, if it did.
		refusal?: string
	}
}

// Lists runs, newest first, or in the order of ids. The asking run is left out.
effect: "run.query": {
	with: {
		// An id that no run has is left out.
		ids?: [...string]
		lifecycles?: [...string]
		parent?: string
		// Only runs that have ended, or only those that have not.
		finished?: bool
		// Leaves out args, summary and returns, which is much quicker for many runs.
		brief?: bool
		// The most that runs may hold.
		limit?: int
		// Only runs that have these values, by dotted path: "summary.repo".
		where?: [string]: _
		// Named lists to make of all the runs that match. Each takes from every run the value at
		// a dotted path, or a struct of such values. A run that lacks one is left out of that list.
		// With select, runs is empty unless there is a limit.
		select?: [string]: string | {[string]: string}
	}
	out: {
		runs: [...#RunInfo]
		// How many match, whatever the limit.
		total: int
		// Runs that match but cannot be read.
		damaged: [...string]
		selected?: [string]: [...]
	}
}
