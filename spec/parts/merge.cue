package parts

import "strings"

// The arguments of git.merge that every landing has.
#Merge: {
	job: _
	out: {
		dir:      job.main
		branch:   job.into
		worktree: job.worktree
		within: {globs: job.surface, except: job.protected}
	}
}

// What a result of git.merge leaves for the worker, or for whoever can push a submodule. Each is "" if nothing.
#Obstacles: {
	job:    _
	base:   _
	merged: _

	let into = strings.TrimPrefix(job.into, "refs/remotes/")
	conflict: [
		if merged.status == "rewound" {
			"\(into) no longer holds \(base), on which the work is built; " +
			"rebase the work with `git rebase --onto \(merged.onto) \(base)`"
		},
		if merged.problem != _|_ {"the work must be rebased on \(into) in the worktree, as \(merged.problem)"},
		if merged.status == "conflict" {
			"the work conflicts with \(into) in \(merged.conflicts.text); " +
			"merge \(into) in the worktree, resolve and commit"
		},
		if merged.outside != _|_ {
			"\(into) has moved files, so the work would change \(merged.outside), outside its surface; " +
			"merge \(into) in the worktree, and prove it there"
		},
		"",
	][0]
	unpublished: [
		if merged.unpublished != _|_ {
			"nobody could fetch the commit of the submodule \(merged.unpublished); push it from \(job.worktree)"
		},
		"",
	][0]
}
