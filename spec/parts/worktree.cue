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
		// The commit that a new branch starts at, or "" for the base; and a tree of files to start with, or "".
		start: *"" | string
		files: *"" | string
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
		let search = #Scripts & {job: #job, settings: #settings, done: do}
		let found = {
			search.found
			has_worktree: true
			created: list.Concat([#vars.created, if do.setup.out != _|_ {do.setup.out.created}])
		}
		do: {
			scripts: {
				effect: "shell.programs"
				with:   search.scripts
				then: [stop & {#why: scripts.out.problem}]
			}
			programs: {effect: "shell.programs", when: search.names_one, with: search.programs}
			worktree: {
				effect: "git.worktree"
				with: {
					dir:    #job.main
					path:   #job.worktree
					branch: #job.branch
					base: [if #worktree.start != "" {#worktree.start}, #job.base][0]
					fresh: #worktree.fresh
					if #worktree.files != "" {files: #worktree.files}
					if #job.borrowed != _|_ {borrow: true}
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
			submodules: {effect: "git.checkout", when: *worktree.out.submodules | false, with: dir: #job.worktree}
		}
		next: [{
			to: #worktree.done
			set: {found, prepared: true}
			say: [
				if do.submodules.out.empty != _|_ {
					"submodules are empty in the worktree, and what is written there is no part of the work: " +
					"\(do.submodules.out.empty); a setup of `git submodule update --init` fills them"
				},
			]
		}]
	}
}
