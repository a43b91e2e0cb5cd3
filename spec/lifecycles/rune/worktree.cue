package lifecycle

import "strings"

// What differs from the published commit in the worktree.
_compareWorktree: {
	effect: "git.changes"
	with: {dir: _files.worktree, branch: _files.branch, base: vars.commit, ignore: _ignore}
}

// A branch's condition and reason if, by the result of that, the worktree is not exactly that commit.
_astray: {
	#changes: _
	let faults = [
		if #changes.problem != "" {#changes.problem},
		if #changes.head != vars.commit {"\(_files.branch) is at \(#changes.head), not at the published commit"},
		if len(#changes.paths) > 0 {"the worktree has uncommitted changes: \(strings.Join(#changes.paths, ", "))"},
	]
	when: len(faults) > 0
	#why: faults[0]
}

// What our commands made in the worktree is removed, so that it is no part of the next attempt.
_findLitter: {
	effect: "git.changes"
	when:   len(vars.created) > 0
	with: {dir: _files.worktree, branch: _files.branch, sets: litter: paths: vars.created}
}
_sweep: {
	#litter: _
	effect:  "file.remove"
	when:    len(vars.created) > 0
	with: paths: [for file in #litter.sets.litter.added {"\(_files.worktree)/\(file)"}]
}
