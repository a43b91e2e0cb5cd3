// Package schema declares the fields of a lifecycle.
// The loader refuses any field that is not listed here.
package schema

#Lifecycle: {
	name!:    string
	doc?:     string
	initial!: string
	states!: [string]: #State
	// Policy values with defaults, fixed at load.
	settings?: {...}
	// What start takes.
	input?: {...}
	// The run's memory: its schema and first values.
	vars?: {...}
	// Supplied by the runtime; see #Run.
	run?: _
	// Events accepted in every unfinished state.
	on?: [string]: #Handler
	// A view computed at each pause.
	summary?: {...}
	// The fields of summary and returns that text output keeps. Default: all.
	show?: [...string]
	// A step's reply leaves out summary and the events' docs, for the instructions say enough.
	terse?: bool
	rules?: [string]: #Rule
	format?: #Format
	// OpenSSH allowed-signers lines. If there are any, decisions need a signature.
	approvers?: string | [...string]
	drive?: #Drive
	hooks?: #Hooks
	// Where the work is, for `machine diff` and `machine push`.
	change?: #Work
	// A shell line that is run when a run reaches a gate, or "".
	notify?: string
}

#Work: {
	// A checkout, and the commit that the work builds on.
	dir!:  string
	base!: string
	// These are as for the effect git.changes.
	upstream?: string
	tree?:     string
	ignore?: {globs?: [...string], paths?: [...string]}
	// The files that are tests, which the review page shows apart.
	tests?: {#Files, any?: [...#Files]}
	// The work as a person last rejected it.
	reviewed?: {base!: string, tree!: string}
	// The checkout that goes with the run to another clone, or "" for none. Default: dir.
	checkout?: string
	// A shell line that prepares it there, since ignored files stay behind.
	setup?: string
}

#Files: {globs?: [...string], except?: [...string]}

#Run: {
	id:      string
	dir:     string
	main:    string
	state:   string
	phase:   string
	now:     string
	unix:    int
	parent?: string
	owner?:  string
	caller?: string
	error?:  string
}

#State: {
	doc?:      string
	gate?:     #Gate
	instruct?: #Text
	// What a step that arrives here prints in place of instruct.
	brief?: #Text
	scope?: #Scope
	// The worker may end its turn here.
	may_stop?: bool
	on?: [string]: #Handler | false
	await?: #Await
	do?: [string]: #Effect
	// A state's name, or branches.
	next?: string | [...#Branch]
	// The state that an effect's error leads to.
	fail?:  string
	final?: true
	returns?: {...}
}

#Handler: {
	doc?: string
	// Whether a state or gate offers the event, judged when the run pauses there.
	when?: bool
	// At a gate: if it is refused before the run next pauses, the run is back there as it was.
	tentative?: bool
	// Lists it after all other events, as one that is seldom needed.
	last?: bool
	// What the event takes.
	data?: {...}
	do?: [string]: #Effect
	next!: string | [...#Branch]
	fail?: string
}

#Branch: {
	when?: bool
	to?:   string
	set?: {...} | [...#Change]
	// The branch is taken, and the command exits 3.
	refuse?: #Text
	// The branch is taken, and the command prints this.
	say?: #Text
	// The command is turned down with exit 3.
	deny?: #Text
	// The command is turned down with exit 2.
	invalid?: #Text
}

// A text, or its lines.
#Text: string | [...string]

#Change: {
	path!: [...(string | int)]
	value!: _
}

#Effect: {
	effect!: string
	with?: {...}
	when?: bool
	after?: string | [...string]
	// Tried as soon as the effect has ended. If none is taken, the block goes on.
	then?: [...#Branch]
	// Repeating it after an interruption needs a person's approval.
	once?: bool
}

#Gate: {
	ask!:    #Text
	reject!: string | #Handler
	// What a step that arrives here prints in place of ask.
	brief?: #Text
	// What the review page shows in place of ask, beside the diff and the checks.
	review?: #Text
	// What approving does, for that page.
	approving?: #Text
	// What approve takes.
	data?: {...}
	bind?: #Bind
	// Events by which the worker may withdraw.
	on?: [string]: #Handler | false
}

#Bind: {
	effect!: string
	with?: {...}
}

#Await: {
	runs?: [...string]
	any?: bool
	// The state in which each run was last seen. The wait also ends when one has paused in another.
	seen?: [string]: string
	// The wait outlasts the command that began it.
	pause?: bool
	claim?: {
		pool!:     string
		capacity?: int
		paths?: [...string]
		by_id?: bool
	}
}

#Scope: {
	dir!: string
	write!: [...string]
	no_read?: [...string]
}

#Rule: {
	doc?:  string
	from?: string
	to!:   string
	through?: string | [...string]
	approved?: string | [...string]
}

#Format: {
	fence?:      string
	max_tokens?: int
	shorten?:    string
	key!:        string
	order?: [...string]
	common?: {...}
	outcomes!: [string]: {...}
}
