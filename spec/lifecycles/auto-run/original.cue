package lifecycle

// The unfinished runs that the original auto keeps in a checkout. One that cannot be read blocks nothing.
_originalRuns: {effect: "file.json", with: {
	dir:      vars.root
	patterns: settings.original_runs
	having: ["run_id", "exit_predicate_result"]
	unless: loop_phase: "done"
	select: id:         "run_id"
}}

// Where the original keeps its runs, from the top of the checkout. A plan with a live one is not started.
settings: original_runs: *[".claude/auto/*.json", "worktrees/*/.claude/auto/*.json"] | [...string]
