package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: {
	// A policy file may put a gate here.
	landing: {
		instruct: "Tasks land one at a time, in the order in which they were verified."
		await: claim: pool: "rune landing"
		next: "clearing"
	}
	clearing: {
		doc: "Begins a landing attempt, unless the ledger says that main is red."
		do: ledger: {effect: "doc.register", with: {path: _project.ledger, form: rune.Ledger}}
		next: [
			{when: do.ledger.out.problem != "", to: "halted", set: note: do.ledger.out.problem},
			{when: do.ledger.out.fields.main =~ "(?i)red", to: "halted", set: note: _ledgerRed},
			{to: "preflight", set: l: vars.l + 1},
		]
	}
	halted: {
		instruct: vars.note
		await: {runs: [], pause: true}
		next: "clearing"
	}
}

_landingLimit: settings.max_landings + vars.extra

states: preflight: {
	doc: "Checks that published, verified and about to be merged are one commit, and that main is clean."
	do: {
		log: {effect: "doc.records", with: path: _files.progress}
		verdicts: {effect: "doc.records", with: path: _files.verify}
		record: {effect: "doc.records", with: path: _files.landing}
		main: {
			effect: "git.changes"
			with: {dir: _main, branch: vars.into, ignore: globs: list.Concat([settings.main_ignore, settings.ignore])}
		}
		inMain: {effect: "git.ancestry", with: {dir: _main, ancestor: vars.commit, commit: "refs/heads/\(vars.into)"}}
		drift:    _findDrift
		worktree: _compareWorktree
	}

	let refused = _setback & {#outcome: "refused"}
	let stuck = _setback & {#outcome: "stuck"}
	let clashes = (_attempts & {#doc: do.record.out, #this: vars.l}).clashes
	let dirty = strings.Join(do.main.out.paths, ", ")
	let disagreements = (_disagreements & {#verdicts: do.verdicts.out, #progress: do.log.out}).lines
	let drifts = (_frozenBy & {#found: do.drift.out}).ids
	next: [
		_unreadable & {#file: do.log.out},
		_unreadable & {#file: do.verdicts.out},
		_unreadable & {#file: do.record.out},
		_unreadDrift & {#found: do.drift.out},
		refused & {when: vars.l > _landingLimit, #why: "this is attempt \(vars.l), and the limit is \(_landingLimit)"},
		refused & {when: len(clashes) > 0, #why: "\(_files.landing) \(clashes[0])"},
		stuck & {when: do.main.out.problem != "", #why: do.main.out.problem},
		stuck & {when: dirty != "", #why: "\(_main) has uncommitted changes: \(dirty); commit them, or move them away"},
		refused & {when: len(disagreements) > 0, #why: disagreements[0]},
		// For a commit that is in main already, it is too late to stop.
		{when: do.inMain.out.holds, to: "merging"},
		_setback & {
			when:     len(drifts) > 0
			#outcome: "not_landed"
			#why:     "\(_project.dir)/drift/\(drifts[0]).md invalidates the task"
			set: frozen: drifts
		},
		refused & _astray & {#changes: do.worktree.out},
		{to: "merging"},
	]
}

// Where the last verdict and the last publication are not those of the commit in hand.
_disagreements: {
	#verdicts: _
	#progress: _

	let publication = (rune.ReadProgress & {#doc: #progress}).publication
	let verdict = rune.Texts & {
		#from: (_attempts & {#doc: #verdicts}).last
		#keys: ["verdict", "base_commit", "artifact_commit", "verified_commit"]
	}
	lines: [
		if (rune.Word & {#of: verdict.verdict}).word != "pass" {"the last verdict in \(_files.verify) is not a pass"},
		for what, commit in {
			"the verdict's base_commit": {is: verdict.base_commit, want: vars.base}
			"the verdict's artifact_commit": {is: verdict.artifact_commit, want: vars.commit}
			"the verdict's verified_commit": {is: verdict.verified_commit, want: vars.commit}
			"the last publication's base_commit": {is: publication.base_commit, want: vars.base}
			"the last publication's artifact_commit": {is: publication.artifact_commit, want: vars.commit}
		} if !(rune.SameCommit & {#a: commit.is, #b: commit.want}).same {
			"\(what) is \"\(commit.is)\", not \(commit.want)"
		},
	]
}

states: merged: {
	doc: "Records the landing, before anything is cleaned up."
	on: abort: false
	do: {
		litter: _findLitter
		sweep: _sweep & {#litter: litter.out}
		record: _recordLanding & {
			#outcome: "landed"
			#fields: [{merged: vars.landing.commit}, {oracle_result: _landedOracle}]
		}
	}
	next: [{to: "cleaning", set: returned: {phase: "land", outcome: "landed @ \(_short), attempt \(vars.l)"}}]
}

// A fast-forward leaves main at the commit on which the verifier ran the oracle.
_landedOracle: [if vars.oracle == "" {"none"}, "passing"][0]

_recordLanding: {
	#outcome: string
	#fields: [...]
	effect: "file.append"
	with: {
		path:    _files.landing
		heading: "## attempt \(vars.l) — \(_today)"
		fields: [
			{outcome: #outcome},
			{base_commit: vars.base},
			{artifact_commit: vars.commit},
			{verified_commit: vars.commit},
			for field in #fields {field},
		]
	}
}
