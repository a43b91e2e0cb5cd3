package lifecycle

settings: {
	// Where plans are, from the top of the checkout, and what is never one.
	plans: *["docs/plans/*.md", "plans/*.md", "*-plan.md"] | [...string]
	not_plans: *["**/[Rr][Ee][Aa][Dd][Mm][Ee].md"] | [...string]
	// A plan whose status, in its front matter or a line ahead of its sections, is one of these is left out.
	finished: *["completed", "complete", "done", "superseded"] | [...string]
	// Where the original auto keeps its runs.
	original_runs: *[".claude/auto/*.json", "worktrees/*/.claude/auto/*.json"] | [...string]
	// If any plans changed within this many seconds, only they count. 0: all count.
	recent_seconds: *0 | int & >=0
	// Ask before resuming a run that has been idle for longer. 0: never.
	idle_seconds: *0 | int & >=0
	// Ask before fanning out the plans that were found.
	confirm_fanout: *false | bool

	// What free text is handed to.
	planner: *"/ce-plan" | string
	goals:   *".claude/auto/goals" | string

	// A lower confidence escalates to the user.
	threshold: *0.6 | number & >=0 & <=1
	recommender: [string]: {
		ce_step:         string
		recipe_or_entry: string
		entry:           *null | string
		is_spine:        *false | bool
		kind:            "recipe" | "skill"
	}
	recommender: {
		vague: {
			ce_step:         "ce-brainstorm"
			recipe_or_entry: *"pipeline" | _
			entry:           "brainstorm"
			is_spine:        true
			kind:            "recipe"
		}
		"clear-intent-no-plan": {
			ce_step:         "ce-plan"
			recipe_or_entry: *"a1" | _
			entry:           "plan"
			is_spine:        true
			kind:            "recipe"
		}
		"reviewed-plan": {
			ce_step:         "work-only"
			recipe_or_entry: *"w" | _
			entry:           "work"
			is_spine:        true
			kind:            "recipe"
		}
		"code-unreviewed": {ce_step: "ce-code-review", recipe_or_entry: *"review" | _, entry: "work", kind: "recipe"}
		bug: {ce_step: "ce-debug", recipe_or_entry: *"/ce-debug" | _, kind: "skill"}
		"what-to-improve": {ce_step: "ce-ideate", recipe_or_entry: *"/ce-ideate" | _, kind: "skill"}
		perf: {ce_step: "ce-optimize", recipe_or_entry: *"/ce-optimize" | _, kind: "skill"}
	}
	aliases: [string]:       string
	aliases: "clear-intent": "clear-intent-no-plan"

	// A fan-out's worktrees, from the main checkout, the start of its branches' names, and its ports.
	worktrees: *"worktrees" | string
	branches:  *"auto/" | string
	ports: {from: *3001 | int, to: *3099 | int}
	// The shell line that works on one run of a fan-out. It gets MACHINE_RUN, PORT and CLAUDE_AUTO_REPO.
	launch: *_drive | string

	// A workspace is a named group of terminals. These commands get their arguments appended,
	// and may be repeated after a crash.
	workspace: {
		marker: *".claude/auto/workspace.json" | string
		// Exits 0 if workspaces can be used at all.
		available: *["sh", "-c", "command -v tmux"] | [string, ...string]
		// Prints the id of the one that we are in, if any.
		current: *["sh", "-c", #"test -n "$TMUX" && tmux display-message -p '#S'"#] | [string, ...string]
		// ID: exits 0 if it is there.
		exists: *["sh", "-c", #"tmux has-session -t "=$1""#, "sh"] | [string, ...string]
		// NAME: makes one, and prints its id if that is not NAME.
		create: *[
			"sh", "-c", #"tmux has-session -t "=$1" 2>/dev/null || tmux new-session -d -s "$1""#, "sh",
		] | [string, ...string]
		// ID NAME LINE: runs a shell line in a new terminal of that workspace.
		spawn: *["sh", "-c", #"""
			tmux list-windows -t "=$1" -F '#W' 2>/dev/null | grep -qxF -e "$2" ||
			tmux new-window -d -t "=$1:" -n "$2" sh -c 'sh -c "$0"; exec "${SHELL:-sh}"' "$3"
			"""#, "sh"] | [string, ...string]
		timeout: *"30s" | string
	}
}
