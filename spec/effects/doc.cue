package effects

// Where a document comes from: one of path and text.
_source: {
	// A file of up to 4 MiB, in UTF-8 or UTF-16.
	path?: string
	// The document itself.
	text?: string
}

_item: {
	// As typed, on one line, without its marker and check box.
	text: string
	// The text without backticks, bold marks and a trailing `# comment`.
	plain: string
	// What the item is about: its leading code span, or plain up to the first `::`, `: `, ` (` or spaced dash.
	head: string
	// Whether it has a ticked check box.
	checked: bool
	// 0 for an item of an outer list.
	depth: int
}

_section: {
	// False for a section that was asked for and is not there.
	found: bool
	// As typed.
	heading: string
	level:   int
	// The Markdown under the heading, subsections included.
	text: string
	// Its list items, whatever their marker, subsections included.
	items: [..._item]
	// Its `key: value` lines ahead of any subsection, read as doc.records reads them.
	fields: {...}
	// Why a field was left out, such as a repeated key; else "".
	problem: string
	// Its tables. Column names are in lower case, and are the keys of each row.
	tables: [...{columns: [...string], rows: [...{[string]: string}]}]
}

// Reads Markdown with optional YAML front matter.
effect: "doc.markdown": {
	with: {
		_source

		// The sections wanted, by name. Each is then in the result, found or not. Default: all.
		// A name that no heading has also finds "2. Name" and "Name (a remark)".
		sections?: [...string]
	}
	out: {
		_found

		// The front matter. Scalars are strings as typed, or null.
		front: {...}
		// The first heading of level 1, or "".
		title: string
		// The name of every section, in order: its heading in lower case, without emphasis or a final colon.
		names: [...string]
		// By name. What precedes the first heading is named "". Sections of one name are joined.
		sections: [string]: _section
	}
	binds: ["exists", "hash"]
}

// Reads a file of `key: value` records, which need not be valid YAML. Keys are put in lower case.
// A value is a string, without its trailing `# comment` or enclosing quotes or backticks,
// or an indented list, map or `|` block.
// A heading or a repeated key starts a new block. So does a blank line, unless
// the block has a heading and shares no key with the lines that follow.
effect: "doc.records": {
	with: _source
	out: {
		_found
		blocks: [...{
			// Without its # marks; "" if it has none.
			heading: string
			// The heading's first word in lower case: "attempt" for "## Attempt 2 (retry)".
			name: string
			// The heading's second word if that is a whole number, else 0.
			number: int
			fields: {...}
			// The lines that are not fields.
			notes: [...string]
		}]
		// The last value of each key in the file.
		last: {...}
		// Every value of each key, in order.
		all: [string]: [...]
	}
	binds: ["exists", "hash"]
}

// Reads a YAML or JSON mapping. An empty file is an empty one.
effect: "doc.yaml": {
	with: _source
	out: {
		_found

		// Scalars are strings as typed, or null.
		value: {...}
	}
	binds: ["exists", "hash"]
}

// Changes fields of one record in a file such as doc.records reads, and adds those that it lacks.
// Other lines stay, and so does anything that file.append adds meanwhile.
effect: "doc.set": {
	with: {
		path: string
		// The first word of the record's heading, in any letter case.
		name: string
		// With keys in lower case. A list of structs fixes the order.
		fields: {...} | [...{...}]
	}
	out: {
		// False if the file or the record is not there; nothing is then written.
		found: bool
	}
}

// Reads the paths out of lists as people write them: `a.go :: Symbol`, `a.go (new)`,
// `old.go -> new.go`, `a.go, b.go`, in backticks or not. "none" is an empty list.
effect: "doc.paths": {
	with: {
		// Named lists of exact files. Each is an entry or a list of them, as the other readers give it.
		files?: {...}
		// The same for globs.
		globs?: {...}
	}
	out: {
		// The paths of each list, from the top of the checkout, in order and each once.
		lists: [string]: [...string]
		// The files that one of the globs covers.
		matched: [...string]
		// The first entry that is unclear, leaves the checkout or is of the wrong kind, or "".
		problem: string
	}
}
