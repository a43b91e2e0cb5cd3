package lifecycle

import (
	"list"
	"strings"
)

// Each rival build is a unit with a worktree of its own. The winner's is then adopted here, as one more unit.

_competing: vars.undecided == "work" && len(_rivalBuilds) > 0

// What follows each is a rival's id.
_buildFolder: "\(*run.main | vars.root)/\(settings.rivals.builds)/\(run.id)/"
_buildBranch: "\(settings.rivals.branches)\(run.id)/"

// Asking for a rival's worktree again restores one that was deleted, and mends one that was moved.
_build: {
	#id:   string
	#base: string
	with: {dir: vars.root, path: _buildFolder + #id, branch: _buildBranch + #id, base: #base}
}

states: branching: {
	doc: "Gives a rival its worktree, on the commit that all of them start from."
	let first = _unit.attempt == 0
	let base = [if vars.base != "" {vars.base}, do.here.out.head][0]
	do: {
		here: {effect: "git.checkout", with: dir: vars.root}
		tree: {effect: "git.worktree", with: {(_build & {#id: _id, #base: base}).with, fresh: first}}
	}
	next: [
		{
			when:   do.tree.out.problem != ""
			to:     "checking"
			refuse: "\(_id) has no worktree: \(do.tree.out.problem). Put that right, and dispatch it again"
		},
		_dispatched & {#also: [
			{path: ["base"], value: base},
			if first {path: ["builds", len(vars.builds)], value: _id},
		]},
	]
}

states: comparing: {
	let standing = [for id, u in vars.units if u.state != "terminal-skip" {id}]
	instruct: [
		if _competing {
			"Compare the rival builds of \(vars.plan) on their merits, and step decide decision=advance winner=ID."
		},
		if _competing for id in standing {"  \(id): \(_buildFolder)\(id)"},
		if !_competing {"Judge the work of \(vars.plan) as a whole. If it will do, step decide decision=advance."},
		for line in _howToDecide.lines {line},
	]
	on: decide: _decide & {
		data: _
		let more = _emitted & {#data: data, #prefix: "build", #taken: [for id, _ in vars.units {id}]}
		let added = (_unitList & {#ids: more.ids, #needs: {}}).units
		let passed = {_clock, undecided: ""}
		let won = do.build.out
		let chosen = _competing && data.decision == "advance" && list.Contains(standing, data.winner)
		do: {
			tree: {effect: "git.worktree", when: chosen, with: (_build & {#id: data.winner, #base: vars.base}).with}
			build: {effect: "git.checkout", when: chosen, with: {dir: _buildFolder + data.winner, uncommitted: true}}
		}
		next: [
			_exit & {#data: data},
			_breach & {#data: data},
			{when: data.decision == "iterate", to: "checking", set: {more.set, units: {vars.units, added}}},
			{when: !_competing, to: "checking", set: passed},
			_noWinner & {#data: data, #of: standing},
			{when: do.tree.out.problem != "", deny: "\(do.tree.out.problem): put that right, or pick another"},
			{
				when: won.uncommitted != _|_
				deny: "\(data.winner) has work that is not committed (\(won.uncommitted)): commit it in \(won.root)"
			},
			{when: won.head == vars.base, deny: "\(data.winner) has no commit: build it in \(won.root)"},
			{to: "checking", set: {
				passed
				winner: data.winner
				units: adopt: _newUnit
				briefs: adopt: strings.Join([
					"merge the winner, branch \(won.branch), into this checkout",
					if data.note != "" {data.note},
				], "; ")
			}},
		]
	}
	on: verdict: _verdict
	on: pause: _pause & {#to: "work_paused"}
}
