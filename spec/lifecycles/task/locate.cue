package task

import "strings"

states: locating: {
	doc: "Finds the main checkout, and checks the globs."
	let here = do.checkout.out

	// A comma outside brackets, or a space after a star.
	let joined = [for glob in _job.surface if glob =~ #"^([^{\[]|\{[^{}]*\}|\[[^\]]*\])*(,|\* )"# {glob}]
	do: {
		checkout: {
			effect: "git.checkout"
			then: [
				{
					when:    strings.ContainsAny(input.title, "\n\r")
					invalid: "title is the commit's subject, so it must be one line"
				},
				{when: here.problem != "", invalid: here.problem},
				{when: here.main_head == "", invalid: "\(here.main) has no commit yet; make a first one"},
				{
					when:    here.main_branch == ""
					invalid: "\(here.main) is on no branch; switch to the one that the work is for"
				},
			]
		}
		globs: {
			effect: "git.changes"
			with: {dir: here.main, tree: here.main_head, sets: surface: globs: _job.surface}
		}
	}
	next: [
		{when: do.globs.out.problem != "", invalid: do.globs.out.problem},
		{
			when:    len(joined) > 0
			invalid: "\(strings.Join(joined, "; ")) looks like several globs; " +
				"repeat the key for each, or write [,] or [ ] for a character of a name"
		},
		{
			to: "opening"
			say: [if run.dir != here.root {"commands and globs start at the top of the checkout, not in \(run.dir)"}]
			set: {
				into: here.main_branch
				base: here.main_head
				main: here.main
				worktree: (_Worktree & {#main: here.main}).out
			}
		},
	]
}
