package parts

import "list"

// The state "opening" makes or attaches the worktree, runs setup, and finds the scripts that
// the commands run. If setup fails it goes on with a refusal; each stage then tries it first.
Worktree: {
	#job:      #Job
	#settings: _
	#vars:     _
	#worktree: {
		// Whether a branch or worktree that already exists is a problem.
		fresh: *false | bool
		done:  string
		// Where a problem leads, with vars.note. Without it, the command is turned down.
		problem?: string
	}

	opening: {
		doc: "Makes the worktree and sets it up."
		do: {
			scripts: {
				effect: "shell.programs"
				with: {
					lines: [#job.check, #job.oracle, for line in #settings.commands {line}]
					interpreters: #settings.scripts.interpreters
					wrappers:     #settings.scripts.wrappers
					reads:        #settings.scripts.reads
				}
			}
			worktree: {
				effect: "git.worktree"
				when:   do.scripts.out.problem == ""
				with: {dir: #job.main, path: #job.worktree, branch: #job.branch, base: #job.base, fresh: #worktree.fresh}
			}
			setup: {
				effect: "check"
				when:   _problem == "" && #job.setup != ""
				with: {command: #job.setup, dir: #job.worktree, timeout: #settings.timeout}
			}
		}
		_problem: [if do.worktree.out != _|_ {do.worktree.out.problem}, do.scripts.out.problem][0]
		_found: {
			scripts: do.scripts.out.files
			created: list.Concat([#vars.created, if do.setup.out != _|_ {do.setup.out.created}])
		}
		next: [
			if #worktree.problem != _|_ {
				{when: _problem != "", to: #worktree.problem, set: note: _problem}
			},
			if #worktree.problem == _|_ {
				{when: _problem != "", invalid: _problem}
			},
			{
				when: [if do.setup.out != _|_ {!do.setup.out.ok}, false][0]
				to:     #worktree.done
				set:    _found
				refuse: "setup \(do.setup.out.ending); the next step tries it again\((#Output & {result: do.setup.out}).out)"
			},
			{to: #worktree.done, set: {_found, prepared: true}},
		]
	}
}

// The state "committing" commits exactly the tree that was proved last, into vars.commit.
Commit: {
	#job:      #Job
	#settings: _
	#vars:     _
	#commit: {
		message: string
		// Whether to fold the worker's own commits into one if they hold a file that the tree
		// does not. Leave it off where an earlier commit must stay in the history.
		tidy: *false | bool
		done: string
		// Where a refusal by a hook leads, with vars.note.
		refused: string
	}

	committing: {
		doc:    "Commits the tree that was proved."
		_proof: #vars.evidence[#vars.proved]
		do: commit: {
			effect: "git.commit"
			with: {
				dir:     #job.worktree
				branch:  #job.branch
				tree:    _proof.tree
				message: #commit.message
				ignore: (#Ignore & {settings: #settings, vars: #vars}).out
				timeout: #settings.timeout
				tidy: [if #commit.tidy {_proof.base}, ""][0]
			}
		}
		next: [
			{
				when: do.commit.out.problem != ""
				to:   #commit.refused
				set: note: "The proved work could not be committed."
				refuse: "nothing was committed: \(do.commit.out.problem)"
			},
			{to: #commit.done, set: commit: do.commit.out.commit},
		]
	}
}

// The state "cleaning" removes the worktree and its branch, and keeps the result in vars.cleanup.
// It loses nothing: what it cannot remove safely stays, and problem says why.
Cleanup: {
	#job:      #Job
	#settings: _
	#vars:     _
	#cleanup: {
		// Whether to save work that has not landed under a ref, and remove it too.
		discard: *false | bool
		// A commit to leave the branch at, or "" to delete it.
		rewind: *"" | string
		done:   string
	}

	cleaning: {
		doc: "Removes the worktree and its branch."
		do: cleanup: {
			effect: "git.cleanup"
			with: {
				dir:     #job.main
				path:    #job.worktree
				branch:  #job.branch
				into:    #job.into
				discard: #cleanup.discard
				rewind:  #cleanup.rewind
				ignore: (#Ignore & {settings: #settings, vars: #vars}).out
				disposable: #settings.disposable
			}
		}
		let out = do.cleanup.out
		next: [{
			to: #cleanup.done
			set: cleanup: out
			say: [
				if out.problem != "" {"not cleaned up: \(out.problem)"},
				if out.saved != "" {"the discarded work is saved as \(out.saved)"},
				if out.leftovers != "" {"the worktree's uncommitted files are in \(out.leftovers)"},
				"",
			][0]
		}]
	}
}

// The result of the effect git.cleanup.
#Cleanup: {problem: string, removed: bool, branch_removed: bool, saved: string, leftovers: string}
