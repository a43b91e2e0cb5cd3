package lifecycle

import "github.com/machine/machine/spec/agents"

settings: hooks: {
	// How many times an agent that stops too soon is sent back to work, at most once in a turn.
	max_blocks: agents.Settings.max_blocks
	// A run that nobody has stepped for longer than this lets its agent stop.
	idle_seconds: *3900 | int & >=0
	// Patterns of the shell commands that are denied, and pause the run.
	destructive: *[
		for pattern in agents.LosesWork {pattern},
		"git checkout .|./",
		"git restore .|./ !-S|--staged",
		"git restore .|./ -W|--worktree",
		"rm -r|-R|--recursive -f|--force PATH",
		"npm publish !--dry-run",
		"gh release create|delete",
		"gh repo delete",
		"gh pr merge --admin",
	] | [...string]
}

hooks: {
	settings.hooks
	once_per_turn:  true
	no_questions:   true
	on_destructive: "pause"
	remains:        "Blockers: \(_predicate.blockers). Majors: \(_predicate.majors). Open units: \(len(_open))."
}
