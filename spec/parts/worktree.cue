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
		let stop = {
			#why: string
			when: #why != ""
			if #worktree.problem != _|_ {to: #worktree.problem, set: note: #why}
			if #worktree.problem == _|_ {invalid: #why}
		}
		let found = {
			scripts: do.scripts.out.files
			created: list.Concat([#vars.created, if do.setup.out != _|_ {do.setup.out.created}])
		}
		do: {
			scripts: {
				effect: "shell.programs"
				with: {
					lines: [#job.check, #job.oracle, for line in #settings.commands {line}]
					interpreters: #settings.scripts.interpreters
					wrappers:     #settings.scripts.wrappers
					reads:        #settings.scripts.reads
				}
				then: [stop & {#why: scripts.out.problem}]
			}
			worktree: {
				effect: "git.worktree"
				with: {
					dir:    #job.main
					path:   #job.worktree
					branch: #job.branch
					base:   #job.base
					fresh:  #worktree.fresh
				}
				then: [stop & {#why: worktree.out.problem}]
			}
			setup: {
				effect: "check"
				when:   #job.setup != ""
				with: {command: #job.setup, dir: #job.worktree, timeout: #settings.timeout}
				then: [{
					when: !setup.out.ok
					to:   #worktree.done
					set:  found
					refuse: ["setup \(setup.out.ending); the next step tries it again", setup.out.output]
				}]
			}
		}
		next: [{to: #worktree.done, set: {found, prepared: true}}]
	}
}
