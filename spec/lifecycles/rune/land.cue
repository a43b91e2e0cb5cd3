package lifecycle

import (
	"list"
	"regexp"
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

// A landing attempt that did not land, as the landing record has it.
#Setback: {
	outcome: "refused" | "conflict" | "reverted" | "stuck" | "not_landed"
	reading: string
	// From the trial merge, if there was one.
	merged?:         string
	rolled_back_to?: string
	oracle_result?:  "failing"
	failing?: [...string]
	evidence?:   string
	in_surface?: string
	// Whether a lander wrote the block itself.
	recorded?: bool
}

states: {
	// A policy file may put a gate here.
	landing: {
		instruct: "Tasks land one at a time, in the order in which they were verified."
		await: claim: pool: "rune landing"
		next: [{to: "clearing"}]
	}
	clearing: {
		doc: "Begins a landing attempt, unless the ledger says that main is red."
		let book = _ledger & {#doc: do.ledger.out, #red: do.red.out}
		do: {ledger: _readLedger, red: _findRed}
		next: [
			{when: book.problem != "" || book.red, to: "halted", set: note: [if book.red {_ledgerRed}, book.problem][0]},
			{to: "preflight", set: l: vars.l + 1},
		]
	}
	halted: {
		instruct: vars.note
		await: {runs: [], pause: true}
		next: [{to: "clearing"}]
	}
}

_landingLimit: settings.max_landings + vars.extra

states: preflight: {
	doc: "Checks that published, verified and about to be merged are one commit, and that main is clean."
	let drifts = (_frozenBy & {#found: do.drift.out}).ids
	let astray = (_astray & {#changes: do.worktree.out}).why
	let unreadable = (_unreadable & {#docs: [do.log.out, do.verdicts.out, do.record.out]}).problem
	let publication = (rune.ReadProgress & {#doc: do.log.out}).publication
	let verdict = rune.Texts & {#from: (_attempts & {#doc: do.verdicts.out}).last, #keys: ["verdict", "base_commit", "artifact_commit", "verified_commit"]}
	let clash = (_attempts & {#doc: do.record.out, #next: vars.l}).clash
	do: {
		record: {effect: "doc.records", with: path: _files.landing}
		verdicts: {effect: "doc.records", with: path: _files.verify}
		log: {effect: "doc.records", with: path: _files.progress}
		main: {effect: "git.changes", with: {dir: vars.root, branch: vars.into, ignore: globs: list.Concat([settings.main_ignore, settings.ignore])}}
		inMain: {effect: "git.ancestry", with: {dir: vars.root, ancestor: vars.commit, commit: "refs/heads/\(vars.into)"}}
		drift:    _findDrift
		worktree: _compareWorktree
	}

	_numbering: [
		if vars.l > _landingLimit {"this is attempt \(vars.l), and the limit is \(_landingLimit)"},
		if clash != "" {"\(_files.landing) \(clash)"},
	]
	_dirty: [
		if do.main.out.problem != "" {do.main.out.problem},
		if len(do.main.out.paths) > 0 {"\(vars.root) has uncommitted changes: \(strings.Join(do.main.out.paths, ", ")); commit or stash them"},
	]
	_disagreement: [
		if (_word & {#of: verdict.verdict}).word != "pass" {"the last verdict in \(_files.verify) is not a pass"},
		for pair in [
			["the verdict's base_commit", verdict.base_commit, vars.base],
			["the verdict's artifact_commit", verdict.artifact_commit, vars.commit],
			["the verdict's verified_commit", verdict.verified_commit, vars.commit],
			["the last publication's base_commit", publication.base_commit, vars.base],
			["the last publication's artifact_commit", publication.artifact_commit, vars.commit],
		] if !(rune.SameCommit & {#a: pair[1], #b: pair[2]}).same {"\(pair[0]) is \"\(pair[1])\", not \(pair[2])"},
	]

	next: [
		{when: unreadable != "", deny: unreadable},
		{when: len(_numbering) > 0, to: "not_landing", set: setback: {outcome: "refused", reading: _numbering[0]}},
		{when: len(_dirty) > 0, to: "not_landing", set: setback: {outcome: "stuck", reading: _dirty[0]}},
		{when: len(_disagreement) > 0, to: "not_landing", set: setback: {outcome: "refused", reading: _disagreement[0]}},
		{when: do.inMain.out.holds, to: "merging"},
		{when: len(drifts) > 0, to: "not_landing", set: {frozen: drifts, setback: {outcome: "not_landed", reading: "\(_project.dir)/drift/\(drifts[0]).md invalidates the task"}}},
		{when: astray != "", to: "not_landing", set: setback: {outcome: "refused", reading: astray}},
		{to: "merging"},
	]
}

states: unmerged: {
	doc: "Tells a red merge from a red main. Main has not moved, so there is nothing to roll back."
	let trial = vars.landing
	let mainMiss = [if do.oracle.out != _|_ {(parts.#Miss & {result: do.oracle.out}).out}, ""][0]
	do: {
		oracle: {
			effect: "check"
			when:   trial.outcome == "red" && trial.merge != "contained"
			with: {
				(parts.#Check & {"settings": settings, "vars": vars}).out
				command:  vars.oracle
				dir:      vars.root
				tree:     trial.onto
				away:     true
				setup:    settings.setup
				tolerate: vars.known_red
			}
		}
		turn: {effect: "claim.release", when: oracle.out != _|_ && mainMiss == "", with: pool: "rune landing"}
	}
	_red: {merged: trial.commit, rolled_back_to: trial.onto, oracle_result: "failing", failing: trial.failing, evidence: trial.output}
	_why: strings.TrimPrefix(vars.note, "Not landed: ")
	next: [
		{when: trial.outcome == "conflict", to: "not_landing", set: setback: {outcome: "conflict", in_surface: "yes", reading: _why}},
		{when: trial.outcome == "blocked", to: "not_landing", set: setback: {outcome: "stuck", reading: _why}},
		{
			when: trial.merge == "contained" || mainMiss != ""
			to:   "not_landing"
			set: setback: {_red, outcome: "stuck", reading: "the oracle fails on \(vars.into) itself, at \(trial.onto)"}
		},
		{to: "explaining", set: setback: {_red, outcome: "reverted", reading: ""}},
	]
}

states: explaining: {
	instruct: """
		Merged with \(vars.into), \(input.task) fails the oracle, which passes on \(vars.into) alone. Nothing has landed. To see the merge: git show \(vars.setback.merged)
		\(strings.TrimSpace(vars.setback.evidence))
		Fix nothing. Step `explain`: in_surface says whether the cause lies in \(strings.Join(vars.task.surface, ", ")), and reading what you think it is.
		"""
	scope: {dir: _files.worktree, write: []}
	on: {
		explain: {
			doc: "Says why the merge is red."
			data: {in_surface!: "yes" | "no", reading!: #Prose}
			do: record: {effect: "doc.records", with: path: _files.landing}
			next: [
				{
					when: (_attempts & {#doc: do.record.out}).highest >= vars.l
					deny: "\(_files.landing) has a block for attempt \(vars.l) or later already; step `dead` to go on from the record"
				},
				{to: "not_landing", set: [for key in ["in_surface", "reading"] {path: ["setback", key], value: data[key]}]},
			]
		}
		dead: {
			doc: "The lander is gone: use this attempt's block if it wrote one, or else land again."
			let own = [for b in (_attempts & {#doc: do.record.out}).blocks if b.number == vars.l {b.fields}]
			let block = rune.Texts & {#from: own[0], #keys: ["in_surface", "reading"]}
			do: record: {effect: "doc.records", with: path: _files.landing}
			next: [
				{
					when: len(own) > 0
					to:   "not_landing"
					set: [for key, text in {block, recorded: true} {path: ["setback", key], value: text}]
				},
				{when: vars.l >= _landingLimit, to: "parking", set: {halt: "escalated", note: "the lander of attempt \(vars.l), the last, died."}},
				{to: "landing"},
			]
		}
	}
}

_recordLanding: {
	#outcome: string
	#fields: [...]
	effect: "file.append"
	with: {
		path:    _files.landing
		heading: "## attempt \(vars.l) — \(_today)"
		fields: list.Concat([[{outcome: #outcome}, {base_commit: vars.base}, {artifact_commit: vars.commit}, {verified_commit: vars.commit}], #fields])
	}
}

states: not_landing: {
	doc: "Records an attempt that did not land, and decides whether a person is needed."
	let now = vars.setback
	let earlier = [{}, for b in (_attempts & {#doc: do.past.out}).blocks if b.number < vars.l {b.fields}]
	let before = rune.Texts & {#from: earlier[len(earlier)-1], #keys: ["failing", "in_surface"]}
	let repeats = [if now.failing != _|_ for test in now.failing if before.failing =~ "(^|[^\\w/])\(regexp.QuoteMeta(test))($|[^\\w/])" {test}]
	let escalate = [
		if vars.l >= _landingLimit {"yes (rule 1) — attempt \(vars.l) of \(_landingLimit)"},
		if now.outcome == "stuck" {"yes (rule 2) — stuck"},
		if len(repeats) > 0 {"yes (rule 3) — \(repeats[0]) fails again"},
		if now.in_surface != _|_ if now.in_surface =~ "^(?i)no\\b" && before.in_surface =~ "^(?i)no\\b" {"yes (rule 4) — the cause is outside the surface again"},
		"no",
	][0]
	do: {
		litter: _findLitter
		sweep: _sweep & {#litter: litter.out}
		past: {effect: "doc.records", with: path: _files.landing}
		record: _recordLanding & {
			when:     now.recorded == _|_
			#outcome: now.outcome
			#fields: [
				for key in ["merged", "rolled_back_to", "oracle_result", "failing", "evidence", "in_surface", "reading"] if now[key] != _|_ if now[key] != "" {{(key): now[key]}},
				{"escalate": escalate},
			]
		}
		// A stuck run keeps its turn, so nothing else lands on a red main.
		turn: {effect: "claim.release", when: now.outcome != "stuck", with: pool: "rune landing"}
	}

	_told: {
		set: {
			note: strings.Join(["\(now.outcome): \(now.reading)", if escalate != "no" {"escalate: \(escalate)"}, "See \(_files.landing)"], "\n")
			resume_at: [if now.outcome == "refused" {"publish"}, "fresh"][0]
		}
		say: "not landed, \(now.outcome): \(now.reading)"
	}
	next: [
		{_told, when: now.outcome == "stuck", to: "stuck", set: blocker: "main:red"},
		{_told, when: now.outcome == "not_landed", to: "parking", set: {halt: "drifted", blocker: "drift:\(vars.frozen[0])"}},
		{_told, when: escalate != "no", to: "parking", set: halt: "escalated"},
		{_told, to: "retrying"},
	]
}

states: stuck: {
	gate: _asking & {ask: "No task starts or lands, because \(input.task) is \(vars.note)\nApprove once \(vars.into) is clean and green, to land it. \(_orEnd)"}
	next: [{to: "landing", set: {_oneMoreLanding, blocker: ""}}]
}

states: {
	merged: {
		doc: "Records the landing, before anything is cleaned up."
		on: abort: false
		do: {
			litter: _findLitter
			sweep: _sweep & {#litter: litter.out}
			record: _recordLanding & {#outcome: "landed", #fields: [{merged: vars.landing.commit}, {oracle_result: _landedOracle}]}
		}
		next: [{to: "cleaning"}]
	}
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
}

// A fast-forward leaves main at the commit on which the verifier ran the oracle.
_landedOracle: [if vars.oracle == "" {"none"}, "passing"][0]
