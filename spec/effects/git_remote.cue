package effects

// Brings refs/remotes/REMOTE/BRANCH up to date. No local branch moves.
effect: "git.fetch": {
	with: {
		// Default: run.dir.
		dir?:    string
		remote!: string
		branch!: string
		// Default: no limit.
		timeout?: #Duration
	}
	out: {
		// Why nothing was fetched, or "": there is no such remote or branch, no network or no login.
		problem: string
		// Where the branch is. If the remote cannot be reached, where it was last seen. Else "".
		commit: string
	}
}

// Makes a branch of a remote a commit, with a lease. The pre-push hook runs in dir.
effect: "git.push": {
	with: {
		// Default: run.dir.
		dir?:    string
		remote!: string
		branch!: string
		commit!: string
		// The commits that it may replace. Without any, the branch must be new.
		lease?: [...string]
		// A blob to go with it, as the commit's note in the remote's refs/notes/machine.
		// Those notes are then merged into the local ones, of which no other is pushed.
		note?: string
		// Default: no limit.
		timeout?: #Duration
	}
	out: {
		// "moved": the branch is at a commit that lease lacks, which has been fetched.
		status: "pushed" | "moved" | "failed"
		// Why it failed, or "".
		problem: string
		// Where the branch is now, or "" after a failure.
		head: string
	}
}
