package lifecycle

import (
	"list"
	"strings"
)

// A fan-out makes every worktree and run, or none.

states: adding: {
	doc: "Adds the next plan's worktree."
	do: tree: {
		effect: "git.worktree"
		with: {dir: vars.root, path: _entryDir, branch: _entry.branch, base: vars.head, fresh: true}
	}
	fail: "adding_failed"
	let added = [{path: ["batch", len(vars.batch)], value: {_entry, worktree: do.tree.out.path}}]
	next: [
		{when: do.tree.out.problem != "", to: "undoing", set: problems: ["\(_entry.path): \(do.tree.out.problem)"]},
		{when: len(vars.batch)+1 < len(vars.plans), to: "adding", set: added},
		{to: "enrolling", set: added},
	]
}

// The worktree may be half made, so it is undone with the others.
states: adding_failed: next: [{to: "undoing", set: [
	{path: ["batch", len(vars.batch)], value: {_entry, worktree: _entryDir}},
	{path: ["problems"], value: ["\(_entry.path): \(*run.error | "")"]},
]}]

// The next plan's place in the manifest.
_entry: {
	path: vars.plans[len(vars.batch)]
	let stem = (_slug & {#path: path}).text
	let taken = [for e in vars.batch if strings.HasPrefix(e.slug, stem) {e.slug}]
	slug: [for s in [stem, for i, _ in taken {"\(stem)-\(i+2)"}] if !list.Contains(taken, s) {s}][0]
	branch: settings.branches + slug
	port:   vars.ports[len(vars.batch)]
}
_entryDir: "\(settings.worktrees)/\(_entry.slug)"

states: enrolling: {
	doc: "Starts the next plan's run, and hands it its port."
	let entry = vars.batch[vars.started]
	let names = _runNames & {#slug: entry.slug}
	do: {
		taken: {effect: "run.query", with: {ids: names.all, brief: true}}
		source: {effect: "file.stat", with: {dir: vars.root, paths: [entry.path]}}
		child: {
			effect: "run.start"
			with: {
				lifecycle: "auto-run"
				id: (names & {#taken: taken.out.runs}).free
				dir: entry.worktree
				args: {vars.options, plan: entry.path, port: entry.port, source_hash: source.out.files[0].hash}
				may_refuse: true
			}
			then: [{when: child.out.id == "", to: "undoing", set: {
				problems: [child.out.refusal]
				misused: vars.started == 0 && (*child.out.invalid | false)
			}}]
		}
		port: {effect: "claim.give", with: {pool: _portPool, numbers: [entry.port], to: child.out.id}}
	}
	fail: "enrolling_failed"
	let workers = *do.child.out.summary.workers | ["default"]
	let staffed = list.Contains(workers, "default") || list.Contains(workers, do.child.out.state)
	let enrolled = [
		{path: ["batch", vars.started, "run_id"], value: do.child.out.id},
		{path: ["started"], value: vars.started + 1},
		{path: ["unstaffed"], value: settings.launch == _drive && !staffed},
	]
	next: [
		{when: vars.started+1 < len(vars.batch), to: "enrolling", set: enrolled},
		{to: "launching", set: enrolled},
	]
}

states: enrolling_failed: next: [{to: "undoing", set: problems: [*run.error | ""]}]

states: undoing: {
	doc: "Takes back the last entry of a fan-out that could not be prepared."
	let last = len(vars.batch) - 1
	let entry = vars.batch[last]
	do: {
		children: {effect: "run.query", with: {parent: run.id, finished: false, brief: true, limit: 1}}
		abort: {
			effect: "run.step"
			when:   children.out.total > 0
			with: {id: children.out.runs[0].id, event: "abort", args: why: "its fan-out was undone"}
		}
		tree: {
			effect: "git.cleanup"
			when:   last >= 0
			with: {
				dir:     vars.root
				path:    entry.worktree
				branch:  entry.branch
				discard: true
				if vars.branch != "" {into: vars.branch}
			}
			let left = [if tree.out.problem != "" {"\(entry.worktree) is left: \(tree.out.problem)"}]
			then: [{
				to: "undoing"
				set: {batch: list.Take(vars.batch, last), problems: list.Concat([vars.problems, left])}
			}]
		}
	}
	next: "undone"
}

states: undone: {
	let problems = strings.Join(vars.problems, "; ")
	next: [
		{when: vars.misused && !vars.asked, invalid: problems},
		{to: "refused", refuse: "\(problems). The fan-out is undone: put that right and start again"},
	]
}
