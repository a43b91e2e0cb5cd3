package task

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

_binding: {
	dir:    _worktree
	branch: _branch
	base:   vars.evidence[vars.proved].base
	commit: true
	if _publishes {earlier: [for proof in _proofs {base: proof.base, tree: proof.tree}]}
	ignore: (parts.#Ignore & {"settings": settings, "vars": vars}).out
}

states: landing: {
	gate: {
		let proof = vars.evidence[vars.proved]
		let chooser = [if _project {"the project's"}, "the task's own choice"][0]
		let forecast = vars.forecast
		let opens = [if vars.request != _|_ {"update its"}, "open a"][0]
		let action = {
			merge:        "Land \(run.id) on \(vars.into)"
			rebase:       merge
			push:         "Push \(run.id) to \(settings.remote) as \(_branch)"
			pull_request: "\(push), and \(opens) pull request for \(vars.into)"
		}
		let retest = [if !_remote {"; the oracle runs again first"}, ""][0]
		let merges = [
			if forecast.outside != _|_ {
				"would change \(forecast.outside), outside its surface, as \(_onto) has moved files"
			},
			if forecast.rebased != _|_ {"is to be rebased on \(_onto)\(retest)"},
			{
				forward:   "fast-forwards \(_onto)"
				merged:    "merges with \(_onto), which has moved\(retest)"
				contained: "is in \(_onto) already"
				conflict:  "conflicts with \(_onto) in \(forecast.conflicts)"
				rewound:   "builds on a commit that \(_onto) has lost"
			}[forecast.merge],
		][0]
		let unusual = [
			for line in _evidence.unusual {line},
			if bind.out.vanished != _|_ {
				"! Its record would publish lines that only an earlier proof had, in \(bind.out.vanished). " +
				"To leave them out: machine step \(run.id) afresh"
			},
			if forecast.deferred != _|_ {"! The commit hooks have not run. They run when a person approves."},
			if vars.foreign != "" {
				"! It replaces what someone else pushed. To compare: git diff \(vars.foreign) \(vars.commit)"
			},
			if vars.request != _|_ if list.Contains(vars.pushed, vars.commit) {
				"! It has not changed since it was pushed."
			},
		]
		let commits = *forecast.commits | []
		let head = [
			for line in _evidence.warning {line},
			"\(action[settings.land]): \(_title)",
			strings.Replace("Type \(input.type), surface \(strings.Join(_given.declared, " ")). ", "\n", "\\n", -1) +
			"The suite is \(chooser).",
			for line in unusual {line},
		]
		let facts = [
			if len(commits) > 1 {"All \(len(commits)) commits land: git log -p \(proof.base)..\(vars.commit)"},
			if len(commits) > 1 for commit in commits {"  * " + strings.Replace(commit, "\n", "\n  | ", -1)},
			if len(commits) < 2 && forecast.message != strings.TrimSpace(_title) {
				let titled = strings.HasPrefix(forecast.message+"\n", _message+"\n")
				let lead = [if titled {"Its message"}, "Its message is not the title"][0]
				"\(lead):\n  | \(strings.Replace(forecast.message, "\n", "\n  | ", -1))"
			},
			if forecast.replaced != _|_ {
				"It is one commit, in place of the branch's \(forecast.replaced), which stay under refs/machine/."
			},
			if _title != input.title {"Its title was: \(input.title)"},
			if vars.taken != "" && !_remote if input.from == "." {
				"Where \(vars.into) is checked out, it replaces the uncommitted files that it was made from."
			},
			if vars.taken != "" && _remote if input.from == "." {
				"The uncommitted files that it was made from stay; remove them before you pull it."
			},
		]
		let outlook = [
			if _publishes {
				"Its record is pushed too, as a git note: the journal, with the files and output of each proof above."
			},
			"As of \(vars.proved), it \(merges).",
		]
		let hint = "To read it: machine diff \(run.id)" + [if vars.reviewed != _|_ {" [--since-review]"}, ""][0]
		ask: list.Concat([head, [vars.stat], _evidence.shown, facts, outlook, [hint]])
		review: list.Concat([head, _evidence.besides, facts])
		approving: list.Concat([["\(action[settings.land]), as it is shown here."], outlook])
		let clashes = list.Contains(["conflict", "rewound"], forecast.merge) || forecast.outside != _|_
		brief: list.Concat([_evidence.warning, unusual, [
			if clashes {"It \(merges)."},
			"Stop here. A person decides whether it \([if _remote {"is pushed"}, "lands on \(vars.into)"][0]).",
		]])
		bind: {effect: "git.changes", with: _binding}
		reject: {
			data: reason: *"no reason was given" | string
			next: [{
				to: "reworking"
				set: {note: "Rejected: \(data.reason)", reviewed: {base: proof.base, tree: proof.tree}}
			}]
		}
		on: parts.Reclaims & {#reclaims: {modes: settings.modes, mode: _mode, expect: _job.expect, relax: _relax}}
		on: rework: {
			doc:  "Withdraws the work, to change it and prove it again."
			next: "reworking"
		}
		if _publishes {
			on: afresh: {
				doc:  "Drops all proofs, to prove the work as it is now in one cycle."
				last: true
				next: [{to: "proving", set: {cycles: [], asides: [], evidence: {}, proved: "", redone: true}}]
			}
		}
		on: [string]: tentative: true
	}

	// A worker's harness may turn the commit hooks off. Then they run now, before anything lands.
	do: hooks: {
		effect: "git.commit"
		when:   vars.forecast.deferred != _|_
		with: {
			dir:      _worktree
			branch:   _branch
			tree:     vars.evidence[vars.proved].tree
			tidy:     _binding.base
			ignore:   _binding.ignore
			history:  settings.history
			message:  vars.forecast.message
			made:     vars.commit
			deferred: true
			timeout:  settings.timeout
		}
		then: [{
			when: hooks.out.problem != ""
			to:   "reworking"
			set: note: "A commit hook turned the work down: \(hooks.out.problem)"
			refuse: "not landed: \(hooks.out.problem)"
		}, {
			when: hooks.out.deferred != _|_
			deny: "the commit hooks must run, and this environment turns them off with core.hooksPath; " +
				"a person can run `machine step \(run.id)` in one that does not"
		}, {
			when: hooks.out.commit != vars.commit
			to:   "committing"
			set: forecast: {made: hooks.out.commit, message: hooks.out.message, merge: "", conflicts: ""}
			refuse: "not landed: a commit hook changed the message; look at it, and approve again"
		}]
	}
	next: _approved
}
