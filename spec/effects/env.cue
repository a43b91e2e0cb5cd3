package effects

// Reads an environment variable of the command that steps the run. The value is journalled, so read no secret.
effect: "env.read": {
	with: name!: string
	out: {
		// "" if it is not set.
		value: string
	}
}
