package effects

// What every reader of a file reports. A file that is missing or cannot be read is a result,
// not an error, and the other fields are then empty.
_found: {
	// Whether it was read.
	ok: bool
	// Whether anything is at the path.
	exists: bool
	// The file and the cause, unless ok.
	problem: string
	// The SHA-256 of its bytes.
	hash: string
}

// What every writer takes. The parts that are given are written in this order.
_content: {
	// The file. Missing folders are made.
	path: string
	// YAML front matter. A list of structs fixes the order of the keys.
	front?: {...} | [...{...}]
	// One line, such as "## attempt 1". Line ends in it become spaces.
	heading?: string
	// A `key: value` record, in which no value can add a key; a null is left out.
	// A list of structs fixes the order and may repeat a key.
	fields?: {...} | [...{...}]
	// Written as it is.
	text?: string
	// Markdown sections, such as {heading: "## Claim", text: data.claim}. No text can add a heading.
	sections?: [...{heading: string, text: string}]
}

_entry: {
	// As it was given or matched.
	path:   string
	exists: bool
	// Links are followed; a broken one is "other".
	kind: "file" | "dir" | "other" | "none"
	// In bytes; 0 unless a file.
	size: int
	// Whether it is a file that holds nothing but white space.
	blank: bool
	// The SHA-256 of a file's bytes, else "".
	hash: string
	// When it last changed, in Unix seconds.
	modified: int
}

// Reads a text file of up to 4 MiB, in UTF-8 or UTF-16.
effect: "file.read": {
	with: path: string
	out: {
		_found

		// The content, with every line end as \n.
		text: string
	}
	binds: ["exists", "hash"]
}

// Describes several paths at once.
effect: "file.stat": {
	with: {
		paths: [...string]
		// What relative paths start from. Default: run.dir.
		dir?: string
	}
	out: {
		// One for each path, in order.
		files: [..._entry]
		// The paths that exist.
		present: [...string]
		// The paths that do not.
		missing: [...string]
		// Changes when the kind or content of any of them does.
		digest: string
	}
	binds: ["digest"]
}

// Lists the paths that match globs. `**` crosses folders, but not links to them.
effect: "file.glob": {
	with: {
		// Globs within dir.
		patterns: [...string]
		// The folder to search, taken literally; a missing one has no matches. Default: run.dir.
		dir?: string
		// Globs to leave out.
		exclude?: [...string]
		// Default: "file".
		kind?: "file" | "dir" | "any"
		// Let wildcards match names that start with a dot. Default: false.
		hidden?: bool
		// Leave out files that hold nothing but white space. Default: false.
		skip_blank?: bool
		// Leave out each of these paths while its content has the given hash.
		skip_unchanged?: [...{path: string, hash: string}]
		// Leave out files whose text matches this regular expression, in which every line ends in \n.
		skip_matching?: string
		// Make it an error if a folder cannot be listed, or a match is a broken link. Default: false.
		strict?: bool
		// Leave out what last changed before this Unix time.
		since?: int
		// Fill in files, which reads every match. Default: false.
		details?: bool
	}
	out: {
		// Relative to dir, sorted, each once.
		paths: [...string]
		// With details, one for each path.
		files: [..._entry]
	}
	binds: ["paths"]
}

// Looks for a regular expression in the names and the text of the files that match globs.
effect: "file.search": {
	with: {
		// Globs within dir.
		patterns: [...string]
		// The folder to search, taken literally; a missing one has no matches. Default: run.dir.
		dir?: string
		// It is tried on each whole text, so start it with (?m) to match by line.
		regexp: string
	}
	out: {
		// The files with a match, relative to dir and sorted.
		paths: [...string]
		// The highest whole number that any group matched, or 0: the last id in use, for "ID-([0-9]+)".
		highest: int
		// Each file whose text could not be read, with the cause.
		problems: [...string]
	}
	binds: ["paths"]
}

// Replaces a file, or creates it, in one atomic step.
effect: "file.write": {
	with: _content
	out: {
		// The absolute path.
		path: string
	}
}

// Adds to the end of a file, or creates it, wholly and once. The addition starts on a line
// of its own, and after a blank one if it has a heading, fields or sections.
effect: "file.append": {
	with: _content
	out: {
		// The absolute path.
		path: string
	}
}

// Creates a file in one atomic step, and never replaces one.
effect: "file.create": {
	with: _content
	out: {
		// The absolute path.
		path: string
		// False if something else was there first.
		created: bool
		// Whether the file now holds exactly this content, whoever wrote it.
		same: bool
	}
}

// Moves a file within one file system, and never replaces one.
effect: "file.move": {
	with: {
		from: string
		// Missing folders are made.
		to: string
	}
	out: {
		moved: bool
		// Why not: from is "missing", or to "exists".
		reason: "" | "missing" | "exists"
	}
}

// Removes files and empty folders. One that is already gone is no error.
effect: "file.remove": {
	with: paths: [...string]
	out: {}
}
