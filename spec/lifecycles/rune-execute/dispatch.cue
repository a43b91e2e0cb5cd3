package execute

import (
	"path"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// The dispatch as vars keep it. Without a valid task id, the handoff is named after the run.
_given: {
	root: path.Clean(input.main_root, "unix")
	id: [if input.work =~ rune.TaskID {input.work}, "dispatch-\(run.id)"][0]
	attempt: [if (input.attempt & int) != _|_ {input.attempt}, 0][0]
	worktree: [if input.worktree_path =~ "^/" {path.Clean(input.worktree_path, "unix")}, "\(root)/.rune/worktrees/\(id)"][0]
}

_pointers: [
	if (input.pointers & string) != _|_ {input.pointers},
	if (input.pointers & ([...] | {})) != _|_ for entry in input.pointers {(rune.Text & {#of: entry}).text},
]

states: dispatched: {
	doc: "Checks the dispatch, the main checkout and the drift reservation."
	let root = _given.root
	let main = do.project.out
	let given = input.reports.drift
	let slot = rune.DriftSlot & {#root: root, id: given.id}
	let taskFile = (rune.Files & {#root: root, #id: _given.id}).task
	do: {
		here: effect: "git.checkout"
		project: {effect: "git.checkout", with: dir: root}
		found: {effect: "file.stat", with: paths: ["\(root)/.rune", _given.worktree]}
		reserved: {effect: "file.stat", when: given.id =~ rune.DriftID, with: paths: [slot.staging, slot.final]}
		branch: {
			effect: "git.ancestry"
			when:   main.head != ""
			with: {dir: root, ancestor: main.head, commit: "refs/heads/task/\(_given.id)"}
		}
	}

	_branched: [if do.branch.out != _|_ {do.branch.out.commit != ""}, false][0]
	_known: {_given, held: _branched || do.found.out.files[1].exists}

	_input: [
		if input.follow != "execute" {"follow must be execute, not \"\(input.follow)\""},
		if input.task != _|_ {"the key task is illegal: the task's id goes in work"},
		if input.work !~ rune.TaskID {"work must be a task id such as T-042, not \"\(input.work)\""},
		if _given.attempt < 1 {"attempt must be a positive number, not \"\(input.attempt)\""},
		if input.worktree_path !~ "^/" {"worktree_path must be an absolute path, not \"\(input.worktree_path)\""},
		if len(_pointers) == 0 {"pointers is missing"},
		for p in _pointers if p !~ "^/" {"a pointer must be an absolute path, not \"\(p)\""},
		for p in _pointers if p =~ "^/" if path.Base(p, "unix") == "\(input.work).md" && p =~ "/tasks/[^/]*$" && path.Clean(p, "unix") != taskFile {
			"the task file is \(taskFile), not \(p)"
		},
	]
	_reservation: [
		if given.id !~ rune.DriftID {"reports.drift.id must be an id such as DRF-010, not \"\(given.id)\""},
		if given.id =~ rune.DriftID for key in ["staging", "final"] if path.Clean(given[key], "unix") != slot[key] {
			"reports.drift.\(key) must be \(slot[key]), not \"\(given[key])\""
		},
		if do.reserved.out != _|_ for file in do.reserved.out.present {"\(file) exists already"},
	]
	_identity: [
		if main.problem != "" {main.problem},
		if !main.top {"main_root \(root) is not the top of its checkout, \(main.root)"},
		if main.branch == "" || main.head == "" {"main_root \(root) is not on a branch that has a commit"},
	]

	next: [
		{when: input.main_root !~ "^/", invalid: "main_root must be the absolute path of the main checkout, not \"\(input.main_root)\""},
		{when: do.found.out.files[0].kind != "dir", invalid: "main_root \(root) has no .rune folder to hold a handoff; give the top of the Rune project"},
		{when: main.root != main.main, invalid: "main_root \(root) is a linked worktree; give the main checkout, \(main.main)"},
		{
			when: main.problem == "" && do.here.out.main != main.main
			let words = [for word in [root, run.id] {(_shellWord & {#of: word}).word}]
			invalid: "this dispatch is for another repository; start it there:\nmachine -C \(words[0]) start rune-execute --id \(words[1]) --data - <DISPATCH_FILE"
		},
		{
			when: len(_input) > 0
			to:   "stopping"
			set: {_known, stop: _block & {blocker: "dispatch-input", #why: strings.Join(_input, "; "), #until: "those fields of the dispatch are put right"}}
		},
		{
			when: len(_identity) > 0
			to:   "stopping"
			set: {_known, stop: _block & {blocker: "checkout-identity", #why: _identity[0], #until: "main_root is the top of a git checkout that is on a branch"}}
		},
		{
			when: len(_reservation) > 0
			to:   "stopping"
			set: {_known, stop: _unreserved & {#why: strings.Join(_reservation, "; ")}}
		},
		{
			to: "reading"
			set: {_known, into: main.branch, base: [if do.branch.out.base != "" {do.branch.out.base}, main.head][0]}
		},
	]
}

_unreserved: _block & {blocker: "report-assignment", #until: "the dispatch reserves a drift id whose two paths are free"}

_shellWord: {
	#of: string
	word: [if #of =~ "^[A-Za-z0-9_./-]+$" {#of}, "'\(strings.Replace(#of, "'", "'\\''", -1))'"][0]
}

states: reading: rune.Reading & {
	doc: "Reads the task and the oracle."
	#of: {root: vars.root, id: vars.id, "settings": settings}
	#found: _
	next: [
		{
			when: len(#found.task_faults) > 0
			to:   "stopping"
			set: stop: _block & {blocker: "task-contract", #why: #found.task_faults[0], #until: "the task file is put right or the task is planned again"}
		},
		{
			when: len(#found.oracle_faults) > 0
			to:   "stopping"
			set: stop: _block & {blocker: "oracle-unavailable", #why: #found.oracle_faults[0], #until: "rune.yml gives a usable oracle, or its status is none"}
		},
		{to: "recalling", set: #found.vars},
	]
}

states: unopened: {
	doc: "Blocks on a worktree that is not the task's."
	next: [{
		to: "stopping"
		set: stop: _block & {blocker: "checkout-identity", #why: vars.note, #until: "\(vars.worktree) is absent, or is this repository's worktree on \(_files.branch)"}
	}]
}
