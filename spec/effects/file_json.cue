package effects

// Picks values out of the JSON files that match globs. A key is a dotted path, such as "loop.driver",
// and its value is read as text: "" if it is missing or null.
effect: "file.json": {
	with: {
		// Globs within dir.
		patterns!: [...string]
		// The folder to search, taken literally; a missing one has no matches. Default: run.dir.
		dir?: string
		// Only files that have all these keys.
		having?: [...string]
		// Leave out a file in which one of these keys has the given value.
		unless?: [string]: string
		// The keys to read, by the names that they get.
		select?: [string]: string
	}
	out: {
		// The most recently changed comes first. The path is relative to dir.
		files: [...{path: string, values: [string]: string}]
		// Each file that cannot be read or is not JSON, with the cause. It hides no other.
		problems: [...string]
	}
}
