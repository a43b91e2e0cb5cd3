// Package parts holds the states that take a change from a worktree, through its evidence, to
// a branch. Each fragment is a struct of states; unify those you need with their parameters:
//
//	settings: verify.Settings
//	vars:     parts.Vars
//	states: parts.Worktree & parts.Evidence & {
//		#settings: settings
//		#vars:     vars
//		#job: {...}
//		#worktree: done: "proving"
//		#evidence: {now: run.now, done: "finished"}
//	}
//
// The built-in lifecycle task uses them all.
package parts

import "github.com/machine/machine/spec/verify"

// The change that is being made. Every fragment reads it as #job.
#Job: {
	// The main checkout, and the branch that the work is for. A remote's is given as refs/remotes/….
	main: string
	into: string
	// The worktree's absolute path, and its branch.
	worktree: string
	branch:   string
	// The commit that the work started from. Merging into, or rebasing on it, moves this up.
	base: string
	// A key of settings.modes.
	mode: string
	// Shell lines. An oracle or setup that is "" is not run.
	check:  string
	oracle: string
	setup:  string
	// Globs of all the files that may change, tests included.
	surface: [...string]
	// Globs of the files that are tests or fixtures.
	tests: [...string]
	// Text that a failing stage must print, or "" to let the worker say.
	expect: *"" | string
	// Tests that may fail in the oracle.
	known_red: [...string]
	// Globs of files that are source, although they match tests or a command runs them.
	source: [...string]
	// A second suite, which runs after the oracle if #evidence.project is set.
	own_oracle: *"" | string
	// Whether tests may fail that fail at the base too.
	tolerant: *false | bool
	// Globs of the ignored files that a clean checkout borrows when there is no setup.
	carry: *verify.Carry | [...string]

	// The surface as the task gave it. A program of the check or oracle that it names literally is mixed.
	declared: [...string]
	// Globs of more files that are mixed as such a program is.
	programs: [...string]
	// Globs of files that are tests too, though the surface need not hold them.
	usual: [...string]
	// Globs of the other mixed files; see settings.proof.
	manifests: [...string]
	configs: [...string]
	// Globs of the files that only a glob of declared which names them can change.
	protected: [...string]
	// Globs of documentation, and whether nothing else may change.
	docs: [...string]
	only_docs: *false | bool

	// For a worktree that is someone's own checkout, and stays: the branch to return it to, or "" for
	// none; and the folder that worktrees would be in.
	borrowed?: {back: string, beside: string}
}

// What the fragments remember. Unify it with the lifecycle's vars.
Vars: {
	// Whether the worktree has been opened, and whether setup has passed there.
	has_worktree: *false | bool
	prepared:     *false | bool
	// Globs of the scripts that the commands run. They count as tests.
	scripts: [...string]
	// Those of them that are mixed instead.
	mixed_programs: [...string]
	// Files that the commands made, and the SHA-256 that each had then. They are not committed.
	created: [...string]
	created_as: [string]: string
	// The tests that the last step retired, and those that all steps have.
	retiring: #Retirement
	retirements: [...#Retirement]
	// What else the last claim asked for, and the files that each claim has set aside.
	asked: {aside: *false | bool, more: *false | bool}
	asides: [...string]
	// What the worker said that the failing output holds.
	expect: *"" | string
	// Whether the failure that is about to be tried is on record already, and so needs no such text.
	on_record: *false | bool
	// The proof of each stage, by its name.
	evidence: [string]: #Proof
	// The evidence of earlier cycles, and whether that of this one is to join them at the next failure.
	cycles: [...{[string]: #Proof}]
	between: *false | bool
	// The stage that was proved last, and the diffstat at that time.
	proved: *"" | string
	stat:   *"" | string
	// The commit that holds the proved tree.
	commit: *"" | string
	// Why the work was stopped or sent back. A stage's instruction starts with it.
	note: *"" | string

	// What git.commit said of the commit, and what git.merge said of it then.
	forecast?: {
		message:   string
		merge:     string
		conflicts: string
		made?:     string
		replaced?: int
		commits?: [...string]
		strays?:      string
		unhooked?:    bool
		deferred?:    bool
		rebased?:     bool
		outside?:     string
		unpublished?: string
	}

	landing?: #Landing
	cleanup?: #Cleanup
}

#Proof: {
	// What was compared. A proof that is restored from a record needs only these.
	base: string
	tree: string
	at?:  string
	// The text that the failure held.
	expect?: string
	// The test files that were changed after an earlier failure of this stage, which named no test.
	rewritten?: string
	runs: [...{
		name:      string
		command:   string
		exit:      int
		log:       string
		borrowed?: string
		by_setup?: string
		tests?:    #Seen
	}]
	// Of the last stage: changed files that a person should know of, by kind, and the control.
	files?: [string]: string
	control?: {files: string, passed: bool, tree?: string}
}

// A part of what the effect check gives as tests, with each list as its text.
#Seen: {
	named:     bool
	passed:    int
	base:      string
	crashed:   bool
	unasked:   bool
	set:       string
	red_list:  string
	red:       string
	retired:   string
	tolerated: string
	flaky:     string
	dropped:   string
	dormant:   string
	unrun:     string
	gained:    int
}

#Retirement: {names: [...string], reason: *"" | string}
