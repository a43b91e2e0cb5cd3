package parts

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
		// With tidy: these are as for the effect git.commit.
		history?: "squash" | "keep"
		insist:   *false | bool
		// A command that changes the message, or "".
		cure: *"" | string
		// Whether to set vars.forecast, and the style of git.merge for it.
		forecast: *false | bool
		style?:   string
		done:     string
		// Where a refusal by a hook leads, with vars.note.
		refused: string
	}

	committing: {
		doc: "Commits the tree that was proved."
		let proof = #vars.evidence[#vars.proved]
		do: commit: {
			effect: "git.commit"
			with: {
				dir:     #job.worktree
				branch:  #job.branch
				tree:    proof.tree
				message: #commit.message
				ignore: (#Ignore & {settings: #settings, vars: #vars}).out
				timeout: #settings.timeout
				if #commit.tidy {tidy: proof.base}
				if #commit.history != _|_ {
					history: #commit.history
					insist:  #commit.insist
					made:    *#vars.forecast.made | ""
					if #vars.forecast.deferred != _|_ {deferred: true}
				}
			}
		}
		do: merges: {
			effect: "git.merge"
			after:  "commit"
			when:   #commit.forecast && do.commit.out.problem == ""
			with: {
				(#Merge & {job: #job}).out
				commit:  do.commit.out.commit
				base:    proof.base
				message: ""
				dry:     true
				if #commit.style != _|_ {style: #commit.style}
			}
		}
		next: [
			{
				when: do.commit.out.problem != ""
				to:   #commit.refused
				set: note: "The proved work could not be committed."
				refuse: [
					"nothing was committed: \(do.commit.out.problem)",
					if #commit.cure != "" && do.commit.out.problem =~ "^the \\S*commit-msg hook" {
						"to change the message: \(#commit.cure)"
					},
				]
			},
			{
				to: #commit.done
				set: commit: do.commit.out.commit
				say: [if do.commit.out.deferred != _|_ && !#commit.forecast {
					"the commit hooks are turned off here, and have not run"
				}]
				if #commit.forecast {
					set: forecast: {
						message:   do.commit.out.message
						merge:     do.merges.out.status
						conflicts: do.merges.out.conflicts.text
						for key in ["made", "replaced", "commits", "strays", "unhooked", "deferred"]
						if do.commit.out[key] != _|_ {(key): do.commit.out[key]}
						for key in ["rebased", "outside", "unpublished"]
						if do.merges.out[key] != _|_ {(key): do.merges.out[key]}
					}
				}
			},
		]
	}
}
