package effects

// Checks, reads and edits a Markdown file that programs and people both keep: `key: value` lines,
// then sections with a table or a list. It is checked before and after the edits, which are made in one
// atomic step or not at all. Every other line and cell stays as it was typed.
// Cells are read without backticks and bold marks. Patterns must match a whole value, and ignore case.
effect: "doc.register": {
	with: {
		path!: string
		form!: #Form
		edits?: [...#Edit]
		// The rows that are wanted, by table: a pattern for some of their cells. Those that they link to come too.
		rows?: [string]: [string]: string
		// The lists that are wanted.
		items?: [...string]
	}
	out: {
		// A file that is not there is not made, and is no problem.
		exists: bool
		// The file, the line and what is wrong there, or "". With a problem, all below is empty.
		problem: string
		// These are as they stand after the edits.
		fields: [string]: string
		rows: [string]: [...{[string]: string}]
		items: [string]: [...string]
	}
}

// What a value must be: a pattern, and the same in words.
#Kind: {match!: string, want!: string}

// What a register must hold.
#Form: {
	// What an empty cell holds. One with nothing but dashes is read as that.
	empty?: string
	fields?: [string]: {#Kind, required?: bool}
	tables?: [...{
		section!:  string
		required?: bool
		// In lower case, and in order.
		columns!: [string, ...string]
		// The column whose values are unique.
		key?: string
		// What the rows that fit where must hold.
		rules?: [...{where?: [string]: string, need!: [string]: #Kind}]
		// Columns that name other rows, as found by the pattern keys. Each of those must exist, hold what
		// need says, agree in the columns of same, and with later have a higher key.
		links?: [...{
			column!: string
			keys!:   string
			where?: [string]: string
			need?: [string]:  #Kind
			same?: [...string]
			later?: bool
		}]
		// The number in column may not exceed the one that the last group of number finds in the column by.
		limits?: [...{column!: string, by!: string, number!: string}]
	}]
	// What the items that fit where must be.
	lists?: [...{#Kind, section!: string, where?: string}]
}

// One change to a register. Making it again changes nothing more. A missing section is added.
#Edit: {
	// Gives this field the value text.
	field?: string
	// Puts text in place of the first item of this list that fits item, or else adds it.
	list?: string
	item?: string
	text?: string
	// Gives the first row of this table that fits where the cells of set. If it does not hold what
	// expect says, that is the problem. With no such row, one is made of add and set, if add is given.
	table?: string
	where?: [string]:  string
	expect?: [string]: #Kind
	set?: [string]:    string
	add?: [string]:    string
}

// Reads some fields of many files: those of the front matter or, with none, the last of each key.
effect: "doc.fields": {
	with: {
		// The folder, taken literally; a missing one has no files.
		dir!: string
		// Globs within dir.
		patterns!: [...string]
		// In lower case.
		keys!: [...string]
		// Only the files whose values match these patterns, wholly and in any letter case.
		where?: [string]: string
	}
	out: {
		// By name, without its extension. Each value is on one line, a list with commas, and "" if it is missing.
		files: [string]: [string]: string
		// Each file that cannot be read, with the cause.
		problems: [...string]
	}
}
