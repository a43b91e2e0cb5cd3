package task

import (
	"list"

	"github.com/machine/machine/spec/parts"
)

// The arguments of git.fetch for the branch that the work builds on.
_fetch: {dir: _main, remote: settings.remote, branch: vars.into, timeout: settings.timeout}

// Keeps the approval until the obstacle is gone.
_Hold: {
	#why: _
	to:   "held"
	set: note: "Not landed: \(#why)"
	refuse: #why
}

// Someone else has pushed to the task's branch.
_Overtaken: {
	#head: _
	let theirs = "\(settings.remote)/\(_branch)"
	let why = "someone else has pushed to \(theirs); merge that in the worktree, and prove the work again"
	to: "reworking"
	set: {foreign: #head, note: "Not landed: \(why)."}
	refuse: why
}

_withdraw: {
	doc:  "Withdraws the work, to change it and prove it again."
	next: "reworking"
}

states: {
	if _remote {
		pushing: {
			doc: "Pushes the commit to the task's branch on the remote."
			let merged = do.merge.out
			let base = vars.evidence[vars.proved].base
			let obstacles = parts.#Obstacles & {job: _job, "base": base, "merged": merged}
			let leased = list.Concat([vars.pushed, if vars.foreign != "" {[vars.foreign]}])
			let offered = list.Concat([leased, if !list.Contains(leased, vars.commit) {[vars.commit]}])
			do: {
				fetch: {
					effect: "git.fetch"
					with:   _fetch
					then: [_Hold & {when: fetch.out.problem != "", #why: fetch.out.problem}]
				}
				merge: {
					effect: "git.merge"
					with: {(parts.#Merge & {job: _job}).out, commit: vars.commit, "base": base, message: "", dry: true}
					then: [
						{
							when: obstacles.conflict != ""
							to:   "reworking"
							set: note: "Not pushed: \(obstacles.conflict)."
							refuse: "not pushed: \(obstacles.conflict)"
						},
						_Hold & {when: obstacles.unpublished != "", #why: obstacles.unpublished},
						if settings.land == "pull_request" {
							when: *merged.empty | false
							to:   "cleaning"
							set: merged_as: merged.onto
							say: "\(_onto) has all of the work already"
						},
					]
				}
				record: {effect: "record", when: _publishes, with: (_Record & {}).out}
				push: {
					effect: "git.push"
					with: {
						dir:     _worktree
						remote:  settings.remote
						branch:  _branch
						commit:  vars.commit
						lease:   leased
						note:    *do.record.out.blob | ""
						timeout: settings.timeout
					}
				}
			}
			let sent = do.push.out
			next: [
				// A push that seems to have failed may have arrived.
				_Hold & {when: sent.status == "failed", #why: sent.problem, set: pushed: offered},
				if settings.land == "pull_request" {
					_Overtaken & {when: sent.status == "moved" && vars.request != _|_, #head: sent.head}
				},
				_Hold & {
					when: sent.status == "moved"
					#why: "\(settings.remote) has a branch \(_branch) that this run did not push; " +
						"rename or delete it there, or abort and start a task from=\(_branch) with another id"
				},
				_Unrecorded & {
					#result: *do.record.out | {}
					to: [if _records {"recording"}, _delivered][0]
					set: {pushed: offered, foreign: "", note: ""}
				},
			]
		}
		held: {
			doc: "Waits, still approved, until the remote can be tried again."
			await: {runs: [], pause: true}
			instruct: "The approval stands. Once the cause is gone, `machine step \(run.id)` goes on."
			on: rework: _withdraw
			next: "pushing"
		}
	}
	if settings.land == "push" {
		pushed: {
			final: true
			returns: {status: "pushed", remote: settings.remote, branch: _branch, commit: vars.commit}
		}
	}
}
