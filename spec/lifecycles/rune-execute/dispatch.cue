package execute

import (
	"path"
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

states: dispatched: {
	doc: "Checks the dispatch, the main checkout and the drift reservation."
	let root = _given.root
	let main = do.project.out
	let drift = input.reports.drift
	let slot = rune.DriftSlot & {#root: root, id: drift.id}
	do: {
		here: effect: "git.checkout"
		project: {effect: "git.checkout", with: dir: root}
		found: {effect: "file.stat", with: paths: ["\(root)/.rune", _given.worktree]}
		branch: {
			effect: "git.ancestry"
			when:   main.head != ""
			with: {dir: root, ancestor: main.head, commit: "refs/heads/task/\(_given.id)"}
		}
		reserved: {effect: "file.stat", when: drift.id =~ rune.DriftID, with: paths: [slot.staging, slot.final]}
	}

	let known = {_given, held: (*do.branch.out.commit | "") != "" || do.found.out.files[1].exists}
	let words = [for word in [root, run.id] {(parts.#Quoted & {text: word}).out}]
	let identity = [
		if main.problem != "" {main.problem},
		if !main.top {"main_root \(root) is not the top of its checkout, \(main.root)"},
		if main.branch == "" || main.head == "" {"main_root \(root) is not on a branch that has a commit"},
	]
	let reservation = [
		if drift.id !~ rune.DriftID {"reports.drift.id must be an id such as DRF-010, not \"\(drift.id)\""},
		if drift.id =~ rune.DriftID for key in ["staging", "final"] if path.Clean(drift[key], "unix") != slot[key] {
			"reports.drift.\(key) must be \(slot[key]), not \"\(drift[key])\""
		},
		if drift.id =~ rune.DriftID for file in do.reserved.out.present {"\(file) exists already"},
	]
	next: [
		// Where there is no place for a handoff, the command is turned down.
		{
			when:    input.main_root !~ "^/"
			invalid: "main_root must be the absolute path of the main checkout, not \"\(input.main_root)\""
		},
		{
			when:    do.found.out.files[0].kind != "dir"
			invalid: "main_root \(root) has no .rune folder to hold a handoff; give the top of the Rune project"
		},
		{
			when:    main.root != main.main
			invalid: "main_root \(root) is a linked worktree; give the main checkout, \(main.main)"
		},
		{
			when: main.problem == "" && do.here.out.main != main.main
			invalid: [
				"this dispatch is for another repository; start it there:",
				"machine -C \(words[0]) start rune-execute --id \(words[1]) --data - <DISPATCH_FILE",
			]
		},

		_block & {
			when:     len(_inputFaults) > 0
			set:      known
			#blocker: "dispatch-input"
			#why:     strings.Join(_inputFaults, "; ")
			#until:   "those fields of the dispatch are put right"
		},
		_block & {
			when:     len(identity) > 0
			set:      known
			#blocker: "checkout-identity"
			#why:     identity[0]
			#until:   "main_root is the top of a git checkout that is on a branch"
		},
		_unreserved & {when: len(reservation) > 0, set: known, #why: strings.Join(reservation, "; ")},
		// For a branch that exists, git.changes finds the commit where it left main.
		{to: "reading", set: {known, into: main.branch, base: main.head}},
	]
}

states: reading: rune.Reading & {
	doc: "Reads the task and the oracle."
	#of: {root: vars.root, id: vars.id, "settings": settings}
	#found: _
	next: [
		_block & {
			when:     len(#found.task_faults) > 0
			#blocker: "task-contract"
			#why:     #found.task_faults[0]
			#until:   "the task file is put right or the task is planned again"
		},
		_block & {
			when:     len(#found.oracle_faults) > 0
			#blocker: "oracle-unavailable"
			#why:     #found.oracle_faults[0]
			#until:   "rune.yml gives a usable oracle, or its status is none"
		},
		{to: "recalling", set: #found.vars},
	]
}

states: unopened: {
	doc: "Blocks on a worktree that is not the task's."
	next: [_block & {
		#blocker: "checkout-identity"
		#why:     vars.note
		#until:   "\(vars.worktree) is absent, or is this repository's worktree on \(_files.branch)"
	}]
}

// The dispatch as vars keep it, with a stand-in for each field that is wrong.
_given: {
	root:    path.Clean(input.main_root, "unix")
	id:      *(input.work & =~rune.TaskID) | "dispatch-\(run.id)"
	attempt: *(input.attempt & int) | 0
	if input.worktree_path =~ "^/" {worktree: path.Clean(input.worktree_path, "unix")}
	if input.worktree_path !~ "^/" {worktree: "\(root)/.rune/worktrees/\(id)"}
}

_pointers: [
	if (input.pointers & string) != _|_ {input.pointers},
	if (input.pointers & ([...] | {})) != _|_ for entry in input.pointers {(rune.Text & {#of: entry}).text},
]

_inputFaults: [
	if input.follow != "execute" {"follow must be execute, not \"\(input.follow)\""},
	if input.task != _|_ {"the key task is illegal: the task's id goes in work"},
	if input.work !~ rune.TaskID {"work must be a task id such as T-042, not \"\(input.work)\""},
	if _given.attempt < 1 {"attempt must be a positive number, not \"\(input.attempt)\""},
	if input.worktree_path !~ "^/" {"worktree_path must be an absolute path, not \"\(input.worktree_path)\""},
	if len(_pointers) == 0 {"pointers is missing"},
	for p in _pointers if p !~ "^/" {"a pointer must be an absolute path, not \"\(p)\""},
	for p in _pointers if p =~ "^/" && p =~ "/tasks/[^/]*$" && path.Base(p, "unix") == "\(input.work).md"
	let task = (rune.Files & {#root: _given.root, #id: _given.id}).task
	if path.Clean(p, "unix") != task {"the task file is \(task), not \(p)"},
]
