package schema

// What `machine hook` holds a coding agent to. It is evaluated at each pause.
#Hooks: {
	// How many times the owner is sent back to work before it is let go. Default 5.
	max_blocks?: int
	// Send it back at most once in a turn.
	once_per_turn?: bool
	// A run that has not been stepped for longer than this holds nobody. Default: no limit.
	idle_seconds?: int
	// What is left to do, said when the owner is sent back.
	remains?: string
	// The owner may not put questions to the user while it may not stop.
	no_questions?: bool
	// Patterns of the shell commands to deny.
	destructive?: [...string]
	// An event to send when one is denied, with the reason as why.
	on_destructive?: string
	// Patterns of the shell commands that are left to a person.
	reserved?: [...string]
}
