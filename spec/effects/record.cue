package effects

// Makes the run's record so far, for publishing, as a git blob. Of the checks, it holds only the
// proofs that landed, and of their files only those that the bases lack.
effect: record: {
	with: {
		// Default: run.dir.
		dir?: string
		// Ids: the commit that was approved, and those that the work has been built on.
		commit!: string
		bases!: [string, ...string]
		// The trees or commits whose checks are the proofs.
		proofs!: [...string]
		// Text to leave out, by dotted paths, unless what landed has it too. The run must take the same
		// steps without it.
		withhold?: {
			// By effect or its name in do, in the results that name neither commit nor a proof's tree.
			// A path goes on into each item of a list, and into text that is JSON.
			results?: [string]: [...string]
			// In the data of the start and of events, and in that of rejections.
			events?: [...string]
			rejections?: [...string]
		}
		// Commits that get it as their note in refs/notes/machine.
		attach?: [...string]
	}
	out: {
		// Why there is no record, or "".
		problem: string
		blob:    string
	}
}
