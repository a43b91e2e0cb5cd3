package parts

import "list"

// The state "merging" lands a commit. In its turn, it merges and runs the oracle away from every
// checkout, then fast-forwards the branch to what it tested; if the branch has moved it starts again.
// Every way out sets vars.landing, and those that land nothing set vars.note.
Landing: {
	#job:      #Job
	#settings: _
	#vars:     _
	#land: {
		commit: string
		// The commit that the work was last compared with.
		base: string
		// The message of a merge commit.
		message: string
		// As for the effect git.merge.
		style: *"merge" | "rebase" | "either"
		// The results of git.merge for which the oracle runs. With "forward" the tree is the
		// one that was proved.
		retest: *["merged"] | [...string]
		// The tree of uncommitted work that the commit was made from, or "".
		taken: *"" | string
		// Whether a way out that lands nothing is reported as a refusal.
		refuse: *true | bool

		// Where each outcome leads. A branch that has been rewound counts as a conflict.
		landed:   string
		conflict: string
		red:      string
		// Without it the run is held here until the obstacle is gone and it is stepped again.
		blocked?: string
	}

	merging: {
		doc: "Tests the merge away from the main checkout, then fast-forwards."
		let merged = do.merge.out
		let suites = [for name in ["oracle", "own_oracle"] if do[name].out != _|_ {do[name].out}]
		let latest = suites[len(suites)-1]
		let miss = (#Miss & {result: latest}).out
		let earlier = [for _, proof in #vars.evidence for r in proof.runs if r.tests != _|_ {r}]
		let facts = {
			merge:     merged.status
			onto:      merged.onto
			commit:    merged.commit
			conflicts: merged.conflicts.paths
			if merged.rebased != _|_ {rebased: true}
			oracle: [
				if #job.oracle == "" {"none"},
				if do.oracle.out == _|_ {"skipped"},
				if do.oracle.out != _|_ if miss == "" {"passing"},
				"failing",
			][0]
			failing: *latest.failing | []
			output: *latest.output | ""
		}
		let obstacles = #Obstacles & {job: #job, base: #land.base, "merged": merged}
		let back = {
			#outcome: string
			#why:     string
			set: {landing: {facts, outcome: #outcome}, note: "Not landed: \(#why)."}
			if #land.refuse {refuse: ["not landed: \(#why)", facts.output]}
		}
		let block = {
			#cause: _
			if #land.blocked != _|_ {out: back & {to: #land.blocked, #outcome: "blocked", #why: #cause}}
			if #land.blocked == _|_ {out: deny: #cause}
		}

		do: {
			turn: {effect: "turn", with: queue: "\(#job.main) \(#job.into)"}
			merge: {
				effect: "git.merge"
				after:  "turn"
				with: {
					(#Merge & {job: #job}).out
					commit:   #land.commit
					base:     #land.base
					message:  #land.message
					fallback: "Merge branch '\(#job.branch)'"
					style:    #land.style
					timeout:  #settings.timeout
				}
				then: [
					back & {
						when:     obstacles.conflict != ""
						to:       #land.conflict
						#outcome: "conflict"
						#why:     obstacles.conflict
					},
					(block & {#cause: obstacles.unpublished}).out & {when: obstacles.unpublished != ""},
				]
			}
			for name, line in {oracle: #job.oracle, own_oracle: #job.own_oracle} {
				(name): {
					effect: "check"
					after: {oracle: "merge", own_oracle: "oracle"}[name]
					when: list.Contains(#land.retest, merged.status) && line != ""
					with: {
						(#Check & {settings: #settings, vars: #vars}).out
						(#Clean & {job: #job, settings: #settings, base: merged.onto}).out
						command:  line
						dir:      #job.main
						tree:     merged.commit
						away:     true
						tolerate: #job.known_red
						against: {
							base:     merged.onto
							tolerate: #job.tolerant
							named: len([for r in earlier if r.command == line && r.tests.named {r}]) > 0
							red: list: [for r in earlier if r.tests.red_list != "" {r.tests.red_list}, ""][0]
						}
					}
					then: [back & {
						when:     miss != ""
						to:       #land.red
						#outcome: "red"
						#why:     "merged with \(#job.into), the oracle \(miss); " +
							"merge \(#job.into) in the worktree, and make it pass"
					}]
				}
			}
			land: {
				effect: "git.land"
				after:  "own_oracle"
				with: {
					dir:    #job.main
					branch: #job.into
					from:   merged.onto
					to:     merged.commit
					if #land.taken != "" {taken: #land.taken}
				}
			}
		}
		let landed = do.land.out
		next: [
			{when: landed.status == "moved", to: "merging"},
			(block & {#cause: landed.problem}).out & {when: landed.status != "landed"},
			{to: #land.landed, set: landing: {facts, outcome: "landed"}},
		]
	}
}

#Landing: {
	outcome: "landed" | "conflict" | "red" | "blocked"
	// The status that git.merge gave, where the branch was, and what it was to become, or "".
	merge:  string
	onto:   string
	commit: string
	conflicts: [...string]
	rebased?: true
	oracle:   "passing" | "failing" | "skipped" | "none"
	// The tests that the oracle named as failing, and the start and end of its output.
	failing: [...string]
	output: string
}
