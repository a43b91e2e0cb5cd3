package lifecycle

import (
	"list"
	"strings"
)

states: vetting: {
	doc: "Refuses a fan-out that cannot succeed, before anything is made."
	let ports = settings.ports.to - settings.ports.from + 1
	let possible = vars.head != "" && len(vars.plans) <= ports
	do: {
		files: {effect: "file.stat", when: possible, with: {dir: vars.root, paths: vars.plans}}
		status: {effect: "exec", when: possible, with: {dir: vars.root, argv: list.Concat([
			["git", "--no-optional-locks", "--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "--ignored", "--untracked-files=all", "--"],
			vars.plans,
		])
		}}
		live: {effect: "run.query", when: possible, with: {lifecycles: ["auto-run"], finished: false, select: runs: {id: "id", source: "summary.source", plan: "summary.plan_path"}}}
	}
	let unfit = [for f in do.files.out.files if f.kind != "file" || f.blank || f.path =~ #"(?i)(^|/)readme(\.[a-z]+)?$"# {f.path}]
	let uncommitted = [for entry in strings.Split(do.status.out.stdout, "\u0000") if entry != "" {strings.SliceRunes(entry, 3, len(strings.Runes(entry)))}]
	let busy = [for r in do.live.out.selected.runs for p in [r.source, r.plan] if list.Contains(vars.plans, p) {id: r.id, plan: p}]
	next: [
		_refusal & {when: len(vars.plans) > ports, #why: "\(len(vars.plans)) plans need more than the \(ports) ports there are: \(_fewer)"},
		_refusal & {when: vars.head == "", #why: "a fan-out needs a git repository with the plans committed: commit them, or start one with args=PLAN"},
		{when: len(unfit) > 0 && !vars.asked, invalid: "\(unfit[0]) is not a plan: it is missing, empty, a folder or a README"},
		_refusal & {when: do.status.out.exit != 0, #why: "\(strings.TrimSpace(do.status.out.stderr)): \(_fewer)"},
		_refusal & {
			when: len(uncommitted) > 0
			#why: "a worktree gets only what is committed: commit \(strings.Join(uncommitted, ", ")) and start again"
		},
		_refusal & {when: len(busy) > 0, #why: "\(busy[0].plan) already has a live run: see `machine status \(busy[0].id)`, or abort it"},
		{when: settings.confirm_fanout && !vars.confirmed, to: "confirming", set: ambiguity: {
			kind:     "choice"
			question: "Fan them out?"
			options: [
				{label: "all", run_id: null, description: "a worktree and a run for each plan"},
				for p in vars.plans {label: p, run_id: null, description: "only this one, here"},
			]
		}},
		{when: vars.workspace_action == "ambiguous", to: "placing", set: ambiguity: _whichWorkspace},
		{to: "reserving"},
	]
}

_fewer: "choose some with args='fanout PLAN…'"

states: confirming: _choice & {on: answer: {
	data: _
	next: [
		_unoffered & {#option: data.option},
		{when: data.option == "all", to: "vetting", set: {_answered, confirmed: true}},
		{to: "starting", set: {_answered, plans: [data.option]}},
	]
}}

states: reserving: {
	do: ports: {effect: "claim.numbers", with: {pool: _portPool, from: settings.ports.from, to: settings.ports.to, count: len(vars.plans)}}
	let held = {ports: do.ports.out.numbers}
	next: [
		_refusal & {
			when: !do.ports.out.granted
			#why: "\(len(vars.plans)) plans need more than the \(do.ports.out.free) ports that are free: finish or abort a run, or \(_fewer)"
		},
		{when: vars.workspace_action == "none", to: "adding", set: held},
		{when: vars.workspace_action == "use", to: "adding", set: {held, mode: "tab", terminal: vars.workspace.workspace_id}},
		{to: "creating", set: held},
	]
}

_portPool: "auto ports"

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

states: adding: {
	doc: "Adds the next plan's worktree."
	do: tree: {effect: "git.worktree", with: {dir: vars.root, path: _entryDir, branch: _entry.branch, base: vars.head, fresh: true}}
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

states: enrolling: {
	doc: "Starts the next plan's run, and hands it its port."
	let entry = vars.batch[vars.started]
	let names = _runNames & {#slug: entry.slug}
	do: {
		taken: {effect: "run.query", with: {ids: names.all, brief: true}}
		source: {effect: "file.stat", with: {dir: vars.root, paths: [entry.path]}}
		child: {effect: "run.start", with: {
			lifecycle: "auto-run"
			id: (names & {#taken: taken.out.runs}).free
			dir: entry.worktree
			args: {vars.options, plan: entry.path, port: entry.port, source_hash: source.out.files[0].hash}
			may_refuse: true
		}}
		port: {effect: "claim.give", when: child.out.refusal == _|_, with: {pool: _portPool, numbers: [entry.port], to: child.out.id}}
	}
	fail: "enrolling_failed"
	let enrolled = [
		{path: ["batch", vars.started, "run_id"], value: do.child.out.id},
		{path: ["started"], value: vars.started + 1},
	]
	next: [
		{when: do.child.out.refusal != _|_, to: "undoing", set: {
			problems: [do.child.out.refusal]
			misused: vars.started == 0 && (*do.child.out.invalid | false)
		}},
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
		abort: {effect: "run.step", when: children.out.total > 0, with: {id: children.out.runs[0].id, event: "abort", args: why: "its fan-out was undone"}}
		tree: {effect: "git.cleanup", when: last >= 0, with: {dir: vars.root, path: entry.worktree, branch: entry.branch, discard: true, if vars.branch != "" {into: vars.branch}}}
	}
	next: [
		{when: last < 0, to: "undone"},
		{to: "undoing", set: {
			batch: list.Take(vars.batch, last)
			problems: [for p in vars.problems {p}, if do.tree.out.problem != "" {"\(entry.worktree) is left: \(do.tree.out.problem)"}]
		}},
	]
}

states: undone: next: [
	{when: vars.misused && !vars.asked, invalid: strings.Join(vars.problems, "; ")},
	{to: "refused", refuse: "\(strings.Join(vars.problems, "; ")). The fan-out is undone: put that right and start again"},
]
