package lifecycle

import (
	"list"

	"github.com/machine/machine/spec/rune"
)

states: dispatching: {
	doc: "Reserves a drift id, and starts the executor."
	let drift = rune.DriftSlot & {#root: _main, id: (_id & {#prefix: "DRF", #n: do.slot.out.n}).id}
	let shared = settings
	do: {
		used: _idsInUse & {#prefix: "DRF"}
		slot: _nextID & {#prefix: "DRF", #used: used.out}
		child: {
			effect: "run.start"
			with: {
				lifecycle: "rune-execute"
				id:        "\(input.task)-e\(vars.e)"
				dir:       _main
				settings: {for key, _ in rune.Settings {(key): shared[key]}}
				args: {
					follow:        "execute"
					work:          input.task
					attempt:       vars.e
					main_root:     _main
					worktree_path: _files.worktree
					pointers: [_files.task]
					reports: "drift": drift
				}
			}
		}
	}
	next: [{to: "in_progress", set: {executor: do.child.out.id, slot: drift.id, resume_at: "fresh"}}]
}

states: in_progress: {
	instruct: [
		"The executor works in run \(vars.executor): `machine status \(vars.executor)` says what to do.",
		"When that run has ended, step this one.",
	]
	await: runs: [vars.executor]
	next: "collecting"
	on: {
		dead: {
			doc: "The executor is gone: end its run, and go on from what it left."
			do: stop: _stopExecutor
			next: "collecting"
		}
		abandon: {
			doc:  "Asks a person to discard the attempt."
			next: "abandoning"
		}
	}
}

// The records outrank the executor's return, so one that has returned and one that
// has died are read alike. Only records stamped with this attempt count.
states: collecting: {
	doc: "Works out how the attempt ended."
	let drift = rune.DriftSlot & {#root: _main, id: vars.slot}
	let publication = (rune.ReadProgress & {#doc: do.log.out}).publication
	let handoff = rune.Texts & {
		#from: do.note.out.last
		#keys: ["attempt", "reason", "resume_at", "blocker", "blocker_reason", "unblocks_when"]
	}
	let published = publication.attempt == "\(vars.e)"
	let handedOff = handoff.attempt == "\(vars.e)" && (handoff.resume_at & rune.#Pending) != _|_
	let ending = [
		if published if do.range.out.holds && do.range.out.differs {"done"},
		if handedOff && handoff.reason =~ "^(drift|budget|question|blocked)$" {handoff.reason},
		"died",
	][0]
	let known = {authors: list.Concat([vars.authors, do.child.out.selected.authors])}

	do: {
		place: {effect: "claim.release", with: pool: "rune executors"}
		child: {effect: "run.query", with: {ids: [vars.executor], select: authors: "summary.author"}}
		log: {effect: "doc.records", with: path: _files.progress}
		note: {effect: "doc.records", with: path: _files.handoff}
		range: {
			effect: "git.ancestry"
			when:   published
			with: {dir: _main, ancestor: publication.base_commit, commit: publication.artifact_commit}
		}
		promote: {
			effect: "file.move"
			when:   ending == "drift"
			with: {from: drift.staging, to: drift.final}
			then: [_drifted & {
				when: promote.out.moved
				#ids: [drift.id]
				set: {known, note: "The executor found that it cannot be done as planned: \(drift.final)"}
			}]
		}
		slot: {effect: "file.stat", with: paths: [drift.staging, drift.final]}
	}

	let misreported = _block & {
		set:    known
		#slug:  "report-assignment"
		#until: "a person has read \(_files.handoff) and that file; the next attempt gets a new id"
	}
	next: [
		misreported & {
			when: len(do.slot.out.present) > 0
			#why: "\(do.slot.out.present[0]) exists, but is not this attempt's drift report"
		},
		misreported & {when: ending == "drift", #why: "the executor drifted, but \(drift.staging) is missing"},
		{
			when: ending == "done"
			to:   "inspecting"
			set: {known, base: do.range.out.ancestor, commit: do.range.out.commit, v: vars.v + 1}
		},
		{
			when: ending == "budget"
			to:   "retrying"
			set: {known, resume_at: handoff.resume_at, note: "\(vars.executor) ran out of budget."}
		},
		{when: ending == "question", to: "asking", set: {known, resume_at: handoff.resume_at}},
		_block & {
			when: ending == "blocked"
			set: {known, resume_at: handoff.resume_at}
			#slug:  handoff.blocker
			#why:   handoff.blocker_reason
			#until: handoff.unblocks_when
		},
		_unreadable & {#file: do.log.out},
		_unreadable & {#file: do.note.out},
		{to: "recovering", set: known, say: "\(vars.executor) left neither a valid publication nor a handoff"},
	]
}

states: recovering: {
	doc: "Looks at what a dead executor left in its worktree."
	do: {
		changes: {
			effect: "git.changes"
			with: {dir: _files.worktree, branch: _files.branch, ignore: _ignore}
			let left = changes.out
			then: [{
				when: len(left.paths) > 0 || left.problem != "" && !left.missing
				to:   "parking"
				set: {halt: "salvage", note: left.problem + left.stat}
			}]
		}
		commits: {
			effect: "git.ancestry"
			with: {
				dir: _main
				ancestor: [if vars.diagnosis != "" {vars.diagnosis}, "refs/heads/\(vars.into)"][0]
				commit: "refs/heads/\(_files.branch)"
			}
			then: [{
				when: commits.out.ahead > 0
				to:   "retrying"
				set: {resume_at: "publish", note: "\(vars.executor) died before it published."}
			}]
		}
	}
	next: "discarding"
}
