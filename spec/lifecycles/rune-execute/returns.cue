package execute

import (
	"regexp"
	"strings"

	"github.com/machine/machine/spec/rune"
)

format: rune.ExecutorReturn

states: {
	done: {
		final: true
		returns: {_returned, status: "done", worktree: "kept", base_commit: vars.base, artifact_commit: vars.commit}
	}
	budget: {
		final: true
		returns: {_handedOff, status: "budget"}
	}
	blocked: {
		final: true
		returns: {_handedOff, status: "blocked", blocker: vars.stop.blocker}
	}
	question: {
		final: true
		returns: {_handedOff, status: "question", decision: "pending-id", decision_artifact: _staged.decision}
	}
	drifted: {
		final: true
		returns: {_returned, status: "drifted", worktree: "discarded", drift: _slot.id, artifact: _slot.staging}
	}
	aborted: final: true
}

// What every return holds. Of a bad id it echoes 40 characters.
_returned: {
	work: [if input.work =~ "^\\S+$" {regexp.Find("^.{1,40}", input.work)}, "unknown"][0]
	summary:       strings.Join(strings.Fields(vars.outcome), " ")
	worktree_path: vars.worktree
	attempt:       vars.attempt
}

_handedOff: {_returned, worktree: _worktree, resume_at: vars.resume_at, detail: _files.handoff}

_worktree: [if vars.opened || vars.held {"kept"}, "discarded"][0]
