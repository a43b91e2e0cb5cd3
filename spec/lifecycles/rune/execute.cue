package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: dispatching: {
	doc: "Reserves a drift id, and starts the executor."
	let drift = rune.DriftSlot & {#root: _main, id: (rune.ID & {#prefix: "DRF", #n: do.slot.out.n}).id}
	let shared = settings
	do: {
		used: _idsInUse & {#prefix: "DRF"}
		slot: rune.NextID & {#prefix: "DRF", #used: used.out}
		ledger: _book & {
			let outcome = "pending \(drift.id): \(drift.staging) -> \(drift.final)"
			#edits: [
				for edit in (_row & {#cells: {status: "in_progress", resume_at: "recover"}}).edits {edit},
				rune.Slot & {#of: {followed: "drift", work: input.task, id: drift.id, "outcome": outcome}},
			]
			#out: ledger.out
		}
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
	next: [{
		to: "in_progress"
		set: {executor: do.child.out.id, slot: drift.id, resume_at: "fresh", booked: "in_progress"}
	}]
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
	let how = [
		if ending == "done" {"done @ \(strings.SliceRunes(do.range.out.commit, 0, 7))"},
		if ending == "drift" {"drifted"},
		ending,
	][0]
	let known = {
		authors: list.Concat([vars.authors, do.child.out.selected.authors])
		returned: {phase: "execute", outcome: "\(how), attempt \(vars.e)"}
	}
	let handed = {known, finding: "notes/\(input.task).md"}

	do: {
		place: _releaseAll.place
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
				set: returned: report: {id: drift.id, outcome: "recorded \(drift.id): \(drift.final)"}
			}]
		}
		slot: {effect: "file.stat", with: paths: [drift.staging, drift.final]}
		others: _findDrift
	}

	let frozen = (_frozenBy & {#found: do.others.out}).ids
	let misreported = _block & {
		set: handed
		set: returned: report: {
			id:      drift.id
			outcome: "blocked \(drift.id): \(drift.staging) -> \(drift.final); report-assignment"
		}
		#slug:  "report-assignment"
		#until: "a person has read \(_files.handoff) and that file; the next attempt gets a new id"
	}
	next: [
		misreported & {
			when: len(do.slot.out.present) > 0
			#why: "\(do.slot.out.present[0]) exists, but is not this attempt's drift report"
		},
		misreported & {when: ending == "drift", #why: "the executor drifted, but \(drift.staging) is missing"},
		_drifted & {
			when: ending == "done" && len(frozen) > 0
			#ids: frozen
			set: {known, resume_at: "publish", note: "\(_project.dir)/drift/\(frozen[0]).md invalidates it."}
		},
		{
			when: ending == "done"
			to:   "noting.verifying"
			set: {known, base: do.range.out.ancestor, commit: do.range.out.commit, v: vars.v + 1}
		},
		{
			when: ending == "budget"
			to:   "retrying"
			set: {handed, resume_at: handoff.resume_at, note: "\(vars.executor) ran out of budget."}
		},
		{when: ending == "question", to: "asking", set: {handed, resume_at: handoff.resume_at}},
		_block & {
			when: ending == "blocked"
			set: {handed, resume_at: handoff.resume_at}
			#slug:  *(handoff.blocker & rune.#Slug) | "unnamed"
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
