package effects

// Finds the steps of a plan or design document, which need not be Markdown, and the commands that check them.
// A section starts at a heading, or at a line that is bold, ends in a colon or is just a name given here.
// The steps are, by the first that the document has: a list in its front matter; outermost headings with
// a marker; the subheadings, items or rows of a section of steps; other lines with a marker; the
// paragraphs of a section of steps; a section of maybe_steps; a checklist; the list that it starts with.
// Each string is a regular expression that ignores case. Names of sections lose their numbers and remarks.
effect: "doc.plan": {
	with: {
		_source

		// The sections that hold steps, and those that may. The first that gives any is used.
		steps!: [...string]
		maybe_steps?: [...string]
		// What a step starts with. Its two groups are a word and a number: "^(task) ([0-9]+):".
		marker?: string
		// The key of a list of steps in the front matter, and the key of each one's text. These two are literal.
		front?: [...string]
		// The sections that hold checks. As with any section, a line `NAME: text` is one too.
		checks?: string
		// The steps that only check, and so have no actions.
		only_checks?: string
		// The sections that hold no steps.
		aside?: string
		// Further sections, whose items are wanted.
		lists?: [string]: string
		// How a command starts. Among checks, a line of a shell block and a code span by itself need not match.
		program?: string
		// What shows that a line without a code span is a sentence, though it starts as a command does.
		prose?: string
		// The commands that are checks anywhere within a step, and those that never are.
		test?:     string
		no_check?: string
		// The most steps that are wanted. Default: no limit.
		limit?: int
	}
	out: {
		_found

		// The whole document, and its first heading of level 1 unless that only names a section.
		text:  string
		title: string
		// Whether it has a section for steps.
		headed: bool
		steps: [...{
			name: string
			// The step, or for a heading the items under it.
			actions: [...string]
			// Its own commands. The last step has the document's too. So has a step without its own,
			// except for those that name a file which a later step names.
			checks: [...string]
			// Whether its box is ticked.
			ticked: bool
			// Its lines; 0 for a step of the front matter.
			first: int
			last:  int
			// The lines under it, if they say more than actions and checks do.
			detail: string
		}]
		// The commands that check the whole, and the checks that are more than a command.
		checks: [...string]
		criteria: [...string]
		lists: [string]: [...string]
		// How many steps follow the limit.
		over: int
		// The steps left out as repeats, and the sections whose items went nowhere.
		repeated: [...string]
		unused: [...string]
	}
}

// Reads each `.md` file of a folder. A missing folder has none.
effect: "doc.folder": {
	with: {
		folder!: string
		// What folder starts from. Default: run.dir.
		dir?: string
	}
	out: {
		// In order of name.
		documents: [...{
			// It starts with folder.
			path: string
			// Its first paragraph, on one line.
			lead: string
		}]
		// Each file that cannot be read or has no paragraph, with the cause.
		problems: [...string]
	}
}
