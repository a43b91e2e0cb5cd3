package lifecycle

import "github.com/machine/machine/spec/rune"

format: {
	key: "status"
	order: ["work", "status"]
	common: {work: =~rune.TaskID, attempts: string}
	outcomes: {
		landed: {
			commit:        rune.#Commit
			head:          rune.#Commit
			oracle_result: "passing" | "none"
			cleanup:       "complete" | "pending"
		}
		drifted: {drift: =~rune.DriftID, saved?: string}
		aborted: branch: string
	}
}

states: {
	landed: {
		final: true
		returns: {
			_returned
			status:        "landed"
			commit:        vars.commit
			head:          vars.landing.commit
			oracle_result: _landedOracle
			cleanup: [if vars.cleanup.problem == "" {"complete"}, "pending"][0]
		}
	}
	retired: {
		final: true
		returns: {
			_returned
			status: "drifted"
			drift:  vars.frozen[0]
			if vars.cleanup.saved != "" {saved: vars.cleanup.saved}
		}
	}
	aborted: {
		final: true
		returns: {_returned, status: "aborted", branch: _files.branch}
	}
}

_returned: {work: input.task, attempts: summary.attempts}
