package task

import "github.com/machine/machine/spec/parts"

on: abort: {
	doc: "Ends the run. discard=true also removes the worktree, and saves its work."
	data: discard: *false | bool
	let open = [if vars.request != _|_ {"the pull request stays as it is: \(vars.request.url)"}]
	next: [
		if settings.relax.discard == "forbid" {{when: data.discard, deny: "this project's policy forbids discard="}},
		// Until it is opened, a branch of that name may be someone else's.
		{when: data.discard && vars.has_worktree, to: "discarding", say: open},
		{to: "aborted", say: open},
	]
}

let drop = parts.Cleanup & {#job: _job, #settings: settings, #vars: vars, #cleanup: {discard: true, done: "aborted"}}

states: {
	discarding: drop.cleaning & {
		if settings.relax.discard == "gate" {
			gate: {
				ask: "Discard the work of \(run.id)? If you reject, the run ends and keeps it."
				reject: {data: reason?: string, next: "aborted"}
			}
		}
	}
	aborted: {
		final: true
		returns: {
			status:   "aborted"
			branch:   _branch
			worktree: _worktree
			if vars.request != _|_ {request: vars.request.url}
			if (*vars.cleanup.saved | "") != "" {saved: vars.cleanup.saved}
		}
	}
}
