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
		let problem = (_ledger & {#doc: do.ledger.out}).problem
		do: {
			red: _findRed & {then: [{when: len(red.out.paths) > 0, to: "halted", set: note: _ledgerRed}]}
			ledger: _readLedger & {then: [{when: problem != "", to: "halted", set: note: problem}]}
		}
		next: [{to: "preflight", set: l: vars.l + 1}]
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
	let refused = _setback & {#outcome: "refused"}
	let stuck = _setback & {#outcome: "stuck"}
	do: {
		log: {effect: "doc.records", with: path: _files.progress, then: [_unreadable & {#file: log.out}]}
		verdicts: {effect: "doc.records", with: path: _files.verify, then: [_unreadable & {#file: verdicts.out}]}
		record: {
			effect: "doc.records"
			with: path: _files.landing
			let clashes = (_attempts & {#doc: record.out, #this: vars.l}).clashes
			then: [
				_unreadable & {#file: record.out},
				refused & {
					when: vars.l > _landingLimit
					#why: "this is attempt \(vars.l), and the limit is \(_landingLimit)"
				},
				refused & {when: len(clashes) > 0, #why: "\(_files.landing) \(clashes[0])"},
			]
		}
		main: {
			effect: "git.changes"
			with: {dir: _main, branch: vars.into, ignore: globs: list.Concat([settings.main_ignore, settings.ignore])}
			let dirty = strings.Join(main.out.paths, ", ")
			then: [
				stuck & {when: main.out.problem != "", #why: main.out.problem},
				stuck & {when: dirty != "", #why: "\(_main) has uncommitted changes: \(dirty); commit or stash them"},
			]
		}
		inMain: {
			effect: "git.ancestry"
			with: {dir: _main, ancestor: vars.commit, commit: "refs/heads/\(vars.into)"}
			let disagreements = (_disagreements & {#verdicts: verdicts.out, #progress: log.out}).lines
			then: [
				refused & {when: len(disagreements) > 0, #why: disagreements[0]},
				// For a commit that is in main already, it is too late to stop.
				{when: inMain.out.holds, to: "merging"},
			]
		}
		drift: _findDrift & {
			let ids = (_frozenBy & {#found: drift.out}).ids
			then: [_setback & {
				when:     len(ids) > 0
				#outcome: "not_landed"
				#why:     "\(_project.dir)/drift/\(ids[0]).md invalidates the task"
				set: frozen: ids
			}]
		}
		worktree: _compareWorktree & {then: [refused & _astray & {#changes: worktree.out}]}
	}
	next: "merging"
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
		if (_word & {#of: verdict.verdict}).word != "pass" {"the last verdict in \(_files.verify) is not a pass"},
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
	next: "cleaning"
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
