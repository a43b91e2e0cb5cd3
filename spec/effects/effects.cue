// Package effects declares what each effect takes and gives.
// The loader checks specs against it, and the reference is generated from it.
package effects

import "time"

effect: [string]: {
	// The arguments. The handler supplies the default of an optional one.
	with: {}
	// The result, read as do.NAME.out.
	out: {}
	// The fields of out that a gate compares. Without it the effect cannot be a bind.
	binds?: [...string]
}

// A length of time such as "90s" or "10m", or "" for no limit.
#Duration: "" | time.Duration
