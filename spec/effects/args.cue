package effects

// Splits a line that a person typed into words and options. Quotes group words only around
// a whole word, a value or what follows a leading @, so an apostrophe is just text.
// A backslash keeps a space or a quote.
effect: "args.parse": {
	with: {
		line!: string
		// By spelling, such as "--name". One with a value sets key to it; any other takes
		// the next word, or what follows "=". The last to set a key wins.
		options?: [string]: {key!: string, value?: _}
	}
	out: {
		// What is not an option, in order.
		words: [...string]
		// How many of them come before the first problem.
		sound: int
		// Whether that problem is an option that is nearly a known one.
		misspelt: bool
		// By key.
		values: {...}
		// The first unknown option, missing value or open quote, or "". The rest is still read.
		problem: string
	}
}
