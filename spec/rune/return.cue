package rune

// Where a pending task resumes.
#Pending: =~"^(fresh|step:[1-9][0-9]*|evidence:[a-z_]+|publish)$"

#Commit: =~"^[0-9a-f]{7,64}$"
#Slug:   =~"^[a-z0-9]+(-[a-z0-9]+)*$"
#Line:   =~"^[^\n]*[^[:space:]][^\n]*$"

// What the return of every role shares.
Return: {
	fence:      "rune-return"
	max_tokens: 200
	shorten:    "summary"
}

ExecutorReturn: Return & {
	key: "status"
	order: ["work", "summary", "status", "worktree", "worktree_path", "attempt"]
	common: {summary: #Line, worktree_path: =~"^/"}

	let dispatched = {work: =~TaskID, attempt: int & >0}
	let paused = {resume_at: #Pending, detail: =~"^/"}
	outcomes: {
		done: {dispatched, worktree: "kept", base_commit: #Commit, artifact_commit: #Commit}
		drifted: {dispatched, worktree: "discarded", drift: =~DriftID, artifact: =~"^/"}
		budget: {dispatched, paused, worktree: "kept"}
		question: {dispatched, paused, worktree: "kept", decision: "pending-id", decision_artifact: =~"^/"}
		// A bad dispatch is echoed as it came.
		blocked: {
			paused
			work:     #Line
			attempt:  int
			blocker:  #Slug
			worktree: "kept" | "discarded"
			if (worktree & "kept") == _|_ {resume_at: "fresh"}
		}
	}
}

// What to do when a conversation may not judge its own work.
HandOver: "hand the run to a fresh worker " +
	"(a subagent that shares this conversation's id sets MACHINE_OWNER to a name of its own)"
