package effects

// Takes the next number of a counter that all runs share. No number is given twice.
effect: "id.next": {
	with: {
		counter: string
		// The highest number known to be in use elsewhere.
		above?: int
	}
	out: n: int
}

// Takes a place in a pool if one is free now. To wait for one, use `await: claim`.
// The run keeps it until claim.release or its end.
effect: "claim.take": {
	with: {
		pool: string
		// How many runs may hold a place at once. Default: 1.
		capacity?: int
		// Paths or globs that no other holder's may overlap.
		paths?: [...string]
		// Waiting runs go in order of their ids, shorter ones first, and not of arrival.
		by_id?: bool
	}
	out: {
		granted: bool
		// The runs in the way.
		blockers: [...string]
	}
}

// Takes the lowest free numbers of a range, such as ports: all that are asked for, or none.
// The run keeps them until claim.release or its end.
effect: "claim.numbers": {
	with: {
		pool:  string
		from:  int
		to:    int
		count: int
	}
	out: {
		granted: bool
		numbers: [...int]
		// How many were free.
		free: int
	}
}

// Hands some of the run's numbers to another run, which keeps them as if it had taken them.
effect: "claim.give": {
	with: {
		pool!: string
		numbers!: [...int]
		to!: string
	}
	out: {}
}

// Gives up the run's place or numbers in a pool, if it has any.
effect: "claim.release": {
	with: {
		pool: string
		// Only these numbers.
		numbers?: [...int]
	}
	out: {}
}

// Waits in this command until the runs that asked for a queue earlier have had their turn.
// A turn ends when the run next pauses, or its process dies. So it orders work, and guards nothing.
effect: turn: {
	with: queue!: string
	out: {}
}
