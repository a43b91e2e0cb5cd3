package parts

import (
	"list"
	"strings"
)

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
		let literal = [for glob in #job.declared {strings.TrimPrefix(glob, "./")}]
		let found = {
			scripts: do.scripts.out.files
			mixed_programs: list.Concat([
				#job.programs,
				[for file in *do.programs.out.named | [] if list.Contains(literal, file) {file}],
			])
			created: list.Concat([#vars.created, if do.setup.out != _|_ {do.setup.out.created}])
		}
		do: {
			scripts: {
				effect: "shell.programs"
				with: {
					lines: [#job.check, #job.oracle, #job.own_oracle, for line in #settings.commands {line}]
					interpreters: #settings.scripts.interpreters
					wrappers:     #settings.scripts.wrappers
					reads:        #settings.scripts.reads
				}
				then: [stop & {#why: scripts.out.problem}]
			}
			programs: {
				effect: "shell.programs"
				when: len([for file in *scripts.out.named | [] if list.Contains(literal, file) {file}]) > 0
				with: {
					lines: [#job.check, #job.oracle, #job.own_oracle]
					interpreters: #settings.scripts.interpreters
					wrappers:     #settings.scripts.wrappers
				}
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
