package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: dispatching: {
	doc: "Reserves a drift id, and starts the executor."
	let drift = rune.DriftSlot & {#root: vars.root, id: (_id & {#prefix: "DRF", #n: do.slot.out.n}).id}
	let shared = settings
	do: {
		used: _idsInUse & {#prefix: "DRF"}
		slot: _nextID & {#prefix: "DRF", #used: used.out}
		child: {
			effect: "run.start"
			with: {
				lifecycle: "rune-execute"
				id:        "\(input.task)-e\(vars.e)"
				dir:       vars.root
				settings: {for key, _ in rune.Settings {(key): shared[key]}}
				args: {
					follow:        "execute"
					work:          input.task
					attempt:       vars.e
					main_root:     vars.root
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
	instruct: "The executor works in run \(vars.executor): `machine status \(vars.executor)` says what to do.\nWhen that run has ended, step this one."
	await: runs: [vars.executor]
	next: [{to: "collecting"}]
	on: {
		dead: {
			doc: "The executor is gone: end its run, and go on from what it left."
			do: stop: _stopExecutor
			next: [{to: "collecting"}]
		}
		abandon: {
			doc: "Asks a person to discard the attempt."
			next: [{to: "abandoning"}]
		}
	}
}

// The records outrank the executor's return, so one that has returned and one that
// has died are read alike. Only records stamped with this attempt count.
states: collecting: {
	doc: "Works out how the attempt ended."
	let drift = rune.DriftSlot & {#root: vars.root, id: vars.slot}
	let publication = (rune.ReadProgress & {#doc: do.log.out}).publication
	let handoff = rune.Texts & {#from: do.note.out.last, #keys: ["attempt", "reason", "resume_at", "blocker", "blocker_reason", "unblocks_when"]}
	let unreadable = (_unreadable & {#docs: [do.log.out, do.note.out]}).problem
	do: {
		place: {effect: "claim.release", with: pool: "rune executors"}
		child: {effect: "run.query", with: {ids: [vars.executor], select: authors: "summary.author"}}
		log: {effect: "doc.records", with: path: _files.progress}
		note: {effect: "doc.records", with: path: _files.handoff}
		range: {
			effect: "git.ancestry"
			when:   publication.attempt == "\(vars.e)"
			with: {dir: vars.root, ancestor: publication.base_commit, commit: publication.artifact_commit}
		}
		promote: {effect: "file.move", when: _ending == "drift", with: {from: drift.staging, to: drift.final}}
		slot: {effect: "file.stat", with: paths: [drift.staging, drift.final]}
	}

	_ending: [
		if do.range.out != _|_ if do.range.out.holds && do.range.out.differs {"done"},
		if handoff.attempt == "\(vars.e)" && (handoff.resume_at & rune.#Pending) != _|_ && handoff.reason =~ "^(drift|budget|question|blocked)$" {handoff.reason},
		"",
	][0]
	_known: authors: list.Concat([vars.authors, do.child.out.selected.authors])

	next: [
		{
			when: [if _ending == "drift" {do.promote.out.moved}, false][0]
			to: "parking"
			set: {_known, halt: "drifted", frozen: [drift.id], blocker: "drift:\(drift.id)", note: "The executor found that it cannot be done as planned: \(drift.final)"}
		},
		{
			when: _ending == "drift" || len(do.slot.out.present) > 0
			to:   "parking"
			set: _known & _blocked & {
				#slug: "report-assignment"
				#why: [for file in do.slot.out.present {"\(file) exists, but is not this attempt's drift report"}, "the executor drifted, but \(drift.staging) is missing"][0]
				#until: "a person has read \(_files.handoff) and that file; the next attempt gets a new id"
			}
		},
		{when: _ending == "done", to: "inspecting", set: {_known, base: do.range.out.ancestor, commit: do.range.out.commit, v: vars.v + 1}},
		{when: _ending == "budget", to: "retrying", set: {_known, resume_at: handoff.resume_at, note: "\(vars.executor) ran out of budget."}},
		{when: _ending == "question", to: "asking", set: {_known, resume_at: handoff.resume_at}},
		{
			when: _ending == "blocked"
			to:   "parking"
			set: _known & _blocked & {#slug: handoff.blocker, #why: handoff.blocker_reason, #until: handoff.unblocks_when, resume_at: handoff.resume_at}
		},
		{when: unreadable != "", deny: unreadable},
		{to: "recovering", set: _known, say: "\(vars.executor) left neither a valid publication nor a handoff"},
	]
}

states: recovering: {
	doc: "Looks at what a dead executor left in its worktree."
	let left = do.changes.out
	do: {
		changes: {effect: "git.changes", with: {dir: _files.worktree, branch: _files.branch, ignore: _ignore}}
		commits: {
			effect: "git.ancestry"
			with: {dir: vars.root, ancestor: [if vars.diagnosis != "" {vars.diagnosis}, "refs/heads/\(vars.into)"][0], commit: "refs/heads/\(_files.branch)"}
		}
	}
	next: [
		{when: len(left.paths) > 0 || left.problem != "" && !left.missing, to: "parking", set: {halt: "salvage", note: left.problem + left.stat}},
		{when: do.commits.out.ahead > 0, to: "retrying", set: {resume_at: "publish", note: "\(vars.executor) died before it published."}},
		{to: "discarding"},
	]
}

states: asking: {
	doc: "Gives the executor's question an id, and moves it to decisions.md."
	let source = "\(input.task)/e\(vars.e)"
	let staged = (rune.Staged & {#root: vars.root, #id: input.task, #attempt: vars.e}).decision
	let blocks = [for b in do.read.out.blocks if b.fields.raised_by != _|_ {b}, {heading: "", fields: {}}]
	let asked = rune.Texts & {#from: blocks[0].fields, #keys: ["raised_by", "source_attempt", "options", "recommendation"]}
	let sound = "\(asked.raised_by)/\(asked.source_attempt)" == source && asked.options != ""
	let id = (_id & {#prefix: "DEC", #n: do.number.out.n}).id
	do: {
		read: {effect: "doc.records", with: path: staged}
		used: _idsInUse & {#prefix: "DEC", when: sound}
		number: _nextID & {#prefix: "DEC", #used: used.out, when: sound}
		record: {
			effect: "file.append"
			when:   sound
			with: {
				path:    _project.decisions
				heading: "## \(id) · \(blocks[0].heading)"
				fields: [
					{status: "open"},
					{"source": source},
					{raised_by: input.task},
					{options: blocks[0].fields.options},
					{recommendation: asked.recommendation},
					{decided: "-"},
					{rationale: "-"},
				]
			}
		}
		unstage: {effect: "file.remove", when: sound, with: paths: [staged]}
	}
	next: [
		{
			when: !sound
			to:   "parking"
			set: _blocked & {
				#slug: "decision-record"
				#why: [if !do.read.out.ok {do.read.out.problem}, "\(staged) is not a question with options from \(source)"][0]
				#until: "a person has read \(_files.handoff); the next attempt can ask again"
			}
		},
		{
			to: "parking"
			set: {
				halt:    "question"
				blocker: "decision:\(id)"
				note: strings.Join([
					"\(id): \(blocks[0].heading)",
					"Options: \(asked.options)",
					"Recommended: \(asked.recommendation)",
				], "\n")
			}
		},
	]
}
