// Package rune holds the files and formats of Rune that its lifecycles share.
package rune

// Patterns for ids.
TaskID:      "^T-[0-9]{3,}$"
DriftID:     "^DRF-[0-9]{3,}$"
MilestoneID: "^M-[0-9]{2,}$"

// Where a project keeps its state.
Project: {
	// The main checkout.
	#root: string

	dir:       "\(#root)/.rune"
	config:    "\(dir)/rune.yml"
	ledger:    "\(dir)/ledger.md"
	decisions: "\(dir)/decisions.md"
	paused:    "\(dir)/PAUSED"
}

// The files of one task.
Files: {
	#root: string
	#id:   string

	task:     "\(#root)/.rune/tasks/\(#id).md"
	progress: "\(#root)/.rune/notes/\(#id).progress"
	handoff:  "\(#root)/.rune/notes/\(#id).md"
	verify:   "\(#root)/.rune/notes/\(#id).verify.md"
	landing:  "\(#root)/.rune/notes/\(#id).landing.md"
	worktree: "\(#root)/.rune/worktrees/\(#id)"
	branch:   "task/\(#id)"
}

// What one executor attempt may stage.
Staged: {
	#root:    string
	#id:      string
	#attempt: int

	decision: "\(#root)/.rune/decisions/open/\(#id)-e\(#attempt).md"
	// A finding's file is this, its number and ".md".
	findings: "\(#root)/.rune/findings/open/\(#id)-e\(#attempt)-"
}

// The reservation of a drift record, as a dispatch gives it.
DriftSlot: {
	#root: string

	id:      string
	staging: "\(#root)/.rune/drift/open/\(id).md"
	final:   "\(#root)/.rune/drift/\(id).md"
}
