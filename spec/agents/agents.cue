// Package agents holds defaults for what harness hooks hold a coding agent to:
//
//	settings: hooks: agents.Settings
//	hooks: settings.hooks
package agents

// Lets a policy file change them.
Settings: {
	// How many times an agent that stops too soon is sent back to work.
	max_blocks: *5 | int & >=0
	// Patterns of the shell commands to deny.
	destructive: *LosesWork | [...string]
}

// The git commands that throw work away.
LosesWork: [
	"git push -f|--force*|+* !-n|--dry-run",
	"git reset --hard",
	"git clean -f|--force !-n|--dry-run",
	"git branch -D",
	"git branch -d|--delete -f|--force",
	"git worktree remove -f|--force",
]
