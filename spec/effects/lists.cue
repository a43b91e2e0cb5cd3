package effects

// Sorts the items of loosely written text, such as a pasted plan, into lists.
// An item is a line that starts with a bullet, a number or marker. Quote marks, check boxes,
// bold marks and backticks are removed. A heading is a # line, or a line that ends in a colon;
// an item that does heads only the items nested under it. Regular expressions ignore case.
effect: "doc.lists": {
	with: {
		_source
		lists!: [...{
			name!: string
			// A regular expression for the headings whose items it takes.
			headings!: string
			// A regular expression for the start of a line that it takes under any heading. That start is removed.
			prefix?: string
			// Take the items ahead of the first heading too.
			lead?: bool
		}]
		// A regular expression for further item markers, such as "step [0-9]+:".
		// A heading that has one belongs to the lead list, and is itself the item if it has none.
		marker?: string
		// The most items that a list may hold. Default: no limit.
		limit?: int
	}
	out: {
		_found

		// The whole document.
		text: string
		lists: [string]: {
			// Whether one of its headings is there.
			headed: bool
			items: [...string]
		}
		// The items that are in no list, and the code lines under a list's heading.
		dropped: [...{
			text:    string
			heading: string
			reason:  "heading" | "code" | "duplicate" | "limit"
		}]
	}
}

// Puts things that depend on one another in an order in which each follows all that it needs.
// Of those that are ready, the lowest rank goes first, then the first given.
effect: "graph.order": {
	with: nodes!: [...{
		id!: string
		needs?: [...string]
		// Default: 0.
		rank?: int
	}]
	// The ids whose dependents are wanted.
	with: of?: [...string]
	out: {
		order: [...string]
		// Those that need any in of, however indirectly, in that order.
		dependents: [...string]
		// Why there is no order, or "": an id that is repeated or unknown, or a cycle.
		problem: string
	}
}
