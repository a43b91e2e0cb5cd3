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
		// With tidy: whether to do so in any case.
		fold: *false | bool
		// A command that changes the message, or "".
		cure: *"" | string
		// The last of the commits that the work began with, or "".
		began: *"" | string
		// Whether to set vars.forecast.
		forecast: *false | bool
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
				if #commit.fold {fold: true}
			}
		}
		do: merges: {
			effect: "git.merge"
			after:  "commit"
			when:   #commit.forecast && do.commit.out.problem == ""
			with: {
				dir:     #job.main
				branch:  #job.into
				commit:  do.commit.out.commit
				base:    proof.base
				message: ""
				dry:     true
			}
		}
		do: history: {
			effect: "git.ancestry"
			after:  "merges"
			when:   #commit.began != "" && do.commit.out.problem == ""
			with: {dir: #job.main, ancestor: #commit.began, commit: do.commit.out.commit}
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
				if #commit.forecast {
					set: forecast: {
						message:   do.commit.out.message
						merge:     do.merges.out.status
						conflicts: do.merges.out.conflicts.text
						if !(*do.history.out.holds | true) {rewritten: true}
					}
				}
			},
		]
	}
}
