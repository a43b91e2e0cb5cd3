package task

import (
	"path"
	"strings"
)

states: locating: {
	doc: "Works out where the task starts and where it is to land, and checks its keys."
	let here = do.checkout.out
	let from = *input.from | ""
	let own = _here && from == "" || from == "."

	// A checkout that a task has borrowed stands for the branch that this is for.
	let live = *do.tasks.out.selected.all | []
	let lentMain = [for task in live if task.branch == here.main_branch {task}]
	let lentHere = [for task in live if task.branch == here.branch {task}]
	let stacked = [for task in live if task.branch == (*input.into | "") {task}]
	let earlier = do.awaited.out.runs[0]
	let into = [
		if input.into != _|_ {input.into},
		if earlier.summary.into != _|_ {earlier.summary.into},
		if _here && here.branch != "" {here.branch},
		for task in lentMain {task.into},
		here.main_branch,
	][0]
	let onto = [if _remote {"\(settings.remote)/\(into)"}, into][0]
	let tip = [if _remote {"refs/remotes/\(onto)"}, "refs/heads/\(into)"][0]
	let start = [if own {here.head}, if from != "" {from}, tip][0]
	let ends = *do.history.out | {commit: here.main_head, base: here.main_head}

	// Another task has its work in its worktree, uncommitted.
	let source = [if from == "." && !_here {here.root}, *here.holder | ""][0]
	let inner = [if input.dir != _|_ {path.Rel(here.root, path.Resolve(run.dir, input.dir, "unix"), "unix")}, "."][0]
	let job = _Given & {#amended: {}, #dir: [if inner == "." {""}, inner][0]}

	do: {
		checkout: {
			effect: "git.checkout"
			with: {uncommitted: from != "." || _here, if strings.HasPrefix(from, "task/") {holder: from}}
			then: [
				_OneLine & {#title: input.title},
				{when: (*input.worktree | "here") != "here", invalid: "worktree can only be here, or left out"},
				{
					when:    input.after != _|_ && (_here || from != "")
					invalid: "after builds on what that task lands, so it cannot go with from or worktree=here"
				},
				if settings.land == "push" {
					when:    input.after != _|_
					invalid: "after waits for a landing, and this project's tasks end once they are pushed"
				},
				{
					when:    _here && !own
					invalid: "worktree=here takes up what this checkout has; switch to \(from), and leave from out"
				},
				{when: here.problem != "", invalid: here.problem},
				{
					when:    here.main_head == "" && input.into == _|_ || own && here.head == ""
					invalid: "\([if own {here.root}, here.main][0]) has no commit yet; make a first one"
				},
				{when: own && here.busy != "", invalid: "a \(here.busy) is under way in \(here.root); finish it first"},
			]
		}
		folder: {
			effect: "file.stat"
			when:   input.dir != _|_
			with: paths: [input.dir]
			then: [{
				when:    folder.out.files[0].kind != "dir" || inner =~ #"^\.\.(/|$)"#
				invalid: "dir: \(path.Resolve(run.dir, input.dir, "unix")) is not a folder of \(here.root)"
			}]
		}
		tasks: {
			effect: "run.query"
			when:   strings.HasPrefix(here.main_branch, "task/") || _here && strings.HasPrefix(here.branch, "task/") ||
				strings.HasPrefix(*input.into | "", "task/")
			with: {finished: false, select: all: {id: "id", branch: "summary.branch", "into": "summary.into"}}
			then: [{
				when:    _here && len(lentHere) > 0
				invalid: "run \(lentHere[0].id) works in \(here.root); leave worktree=here out, or end that run first"
			}, {
				when:    len(stacked) > 0
				invalid: "into: that branch goes when run \(stacked[0].id) lands; give after=\(stacked[0].id) instead"
			}]
		}
		awaited: {
			effect: "run.query"
			when:   input.after != _|_
			with: ids: [input.after]
			then: [
				{when: do.awaited.out.total == 0, invalid: "after: there is no other run \"\(input.after)\""},
				{
					when:    earlier.phase == "final" && (*earlier.returns.status | "") != "landed"
					invalid: "after: \(input.after) has ended in \(earlier.state), without landing"
				},
				{
					when:    (*earlier.summary.into | into) != into
					invalid: "after: \(input.after) is for \(earlier.summary.into), not for \(into)"
				},
			]
		}
		fetch: {
			effect: "git.fetch"
			when:   _remote && into != ""
			with: {remote: settings.remote, branch: into, timeout: settings.timeout}
			then: [if _remote {
				when:    fetch.out.commit == ""
				invalid: "the task builds on \(onto), but \(fetch.out.problem)"
			}]
		}
		namesake: {
			effect: "git.fetch"
			when:   (*do.fetch.out.problem | "skipped") == ""
			with: {remote: settings.remote, branch: _branch, timeout: settings.timeout}
			then: [if _remote {
				when:    namesake.out.problem == ""
				invalid: "\(settings.remote) has a branch \(_branch) already; choose another --id"
			}]
		}
		history: {
			effect: "git.ancestry"
			when:   into != here.main_branch || into == "" || from != "" || _here || _remote
			with: {ancestor: tip, commit: start}
			then: [
				{when: into == "", invalid: "\(here.main) is on no branch; give into=BRANCH, or switch to that branch"},
				{when: do.history.out.ancestor == "", invalid: "into: there is no local branch \"\(into)\""},
				{when: do.history.out.commit == "", invalid: "from: there is no branch \"\(from)\""},
				{when: do.history.out.base == "", invalid: "\(start) has no history in common with \(into)"},
			]
		}
		globs: {
			effect: "git.changes"
			with: {dir: here.main, base: ends.base, tree: ends.base, sets: surface: globs: job.surface}
			then: [
				{when: globs.out.problem != "", invalid: globs.out.problem},
				_Joined & {#globs: job.surface},
			]
		}
		work: {
			effect: "git.changes"
			when:   source != ""
			with: {dir: source, ignore: globs: settings.ignore, sets: all: globs: ["**"], most: 1}
			then: [{when: work.out.problem != "", invalid: work.out.problem}]
		}
	}

	let copied = *do.work.out.sets.all.text | ""
	let found = {
		set: {
			"into": into
			base:   ends.base
			main:   here.main
			worktree: [if _here {here.root}, "\((_Worktrees & {#main: here.main}).out)/\(run.id)"][0]
			dir: job.#dir
			if from != "" || _here {"start": ends.commit}
			if copied != "" {taken: do.work.out.tree}
			if _here {back: here.branch}
		}
		say: [
			"builds on \(onto)" + [if from != "" && from != "." {", and takes up \(from)"}, ""][0],
			if (*do.fetch.out.problem | "") != "" {"that is as it was last fetched: \(do.fetch.out.problem)"},
			if (*do.history.out.ahead | 0) > 0 && own {"its commits that \(onto) lacks are part of the work"},
			if copied != "" {"takes up a copy of the uncommitted changes: \(copied)"},
			if here.uncommitted != _|_ if _here {"takes up the uncommitted changes: \(here.uncommitted)"},
			if here.uncommitted != _|_ if source != here.root && !_here {
				"uncommitted changes stay behind (from=. takes them up): \(here.uncommitted)"
			},
			if run.dir != here.root && input.dir == _|_ {
				"commands and globs start at the top of the checkout; dir=. starts them here"
			},
		]
	}
	next: [found & {when: input.after != _|_, to: "queued"}, found & {to: "opening"}]
}

states: queued: {
	doc: "Waits until the task that this one builds on has landed."
	await: runs: [input.after]
	instruct: "This task begins once \(input.after) has landed."
	let ref = [if _remote {_upstream}, "refs/heads/\(vars.into)"][0]
	do: {
		fetch: {
			effect: "git.fetch"
			when:   _remote
			with:   _fetch
			then: [if _remote {when: fetch.out.problem != "", deny: fetch.out.problem}]
		}
		tip: {effect: "git.ancestry", with: {dir: _main, ancestor: vars.base, commit: ref}}
	}
	next: [
		{
			when:   (*await.out.runs[0].returns.status | "") != "landed"
			to:     "aborted"
			refuse: "\(input.after) has ended without landing, so this task ends too; start it again without after"
		},
		{when: do.tip.out.commit == "", deny: "the branch \(vars.into) is gone; create it again"},
		{to: "opening", set: base: do.tip.out.commit, say: "builds on \(_onto), where \(input.after) has landed"},
	]
}
