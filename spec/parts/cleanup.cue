package parts

// The state "cleaning" removes the worktree and its branch, and keeps the result in vars.cleanup.
// A borrowed checkout only returns to its own branch.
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
		// A commit that has landed in another form, or "".
		landed: *"" | string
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
				if #cleanup.landed != "" {landed: #cleanup.landed}
				ignore: (#Ignore & {settings: #settings, vars: #vars}).out
				disposable: #settings.disposable
				if #job.borrowed != _|_ {back: #job.borrowed.back}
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
			]
		}]
	}
}

// The result of the effect git.cleanup.
#Cleanup: {problem: string, removed: bool, branch_removed: bool, saved: string, leftovers: string}
