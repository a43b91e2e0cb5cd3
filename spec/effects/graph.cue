package effects

// Checks a graph of dependencies, and finds what depends on some of its nodes.
effect: "graph.dependents": {
	with: {
		nodes!: [...string]
		// What each node depends on.
		needs?: [string]: [...string]
		of?: [...string]
	}
	out: {
		// A repeated node, an unknown one or a cycle, or "".
		problem: string
		// The nodes that depend on any in of, however indirectly, in the order of nodes.
		dependents: [...string]
	}
}
