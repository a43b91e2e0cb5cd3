package execute

import (
	"list"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

states: ready: {
	instruct: [
		if vars.past.finding != "" {vars.past.finding + "\n"},
		"The evidence is complete. Compare the diff in \(vars.worktree) with what the task accepts:",
		for criterion in vars.task.acceptance {"  - \(criterion)"},
		"Then step `publish` with a summary of one line. After any further edit, step `\(vars.proved)` again.",
		for line in _trail {line},
	]
	scope: {dir: vars.worktree, write: vars.surface, no_read: vars.task.forbidden}

	on: publish: {
		data: summary!: #Prose
		let now = do.changes.out
		let bug = vars.diagnosis != "" && now.problem == ""
		do: {
			progress: {effect: "doc.records", with: path: _files.progress}
			changes: {
				effect: "git.changes"
				with: {dir: vars.worktree, branch: _files.branch, base: vars.base, upstream: vars.into, ignore: _ignore}
			}
			let diagnosis = {dir: vars.root, ancestor: vars.diagnosis}
			inHead: {effect: "git.ancestry", when: bug, with: {diagnosis, commit: now.head}}
			inBase: {effect: "git.ancestry", when: bug, with: {diagnosis, commit: now.base}}
			own: {effect: "git.changes", when: bug, with: _ownWork}
		}

		let accept = {to: "committing", set: {outcome: data.summary, if run.caller != _|_ {author: run.caller}}}
		next: [
			{
				when: (rune.ReadProgress & {#doc: do.progress.out}).attempt > vars.attempt
				deny: "\(_superseded), which has taken over; step `abort` to end this one"
			},
			_rework & {when: now.problem != "", #why: now.problem},
			_rework & {when: len(now.paths) == 0, #why: "the work does not differ from \(vars.into)"},
			_rework & {
				when: now.tree != vars.evidence[vars.proved].tree
				#why: "files have changed since \(vars.proved)"
			},
			accept & {when: !bug},

			{
				when: !do.inHead.out.holds
				deny: "\(_files.branch) has lost the diagnosis commit; " +
					"run `git merge \(vars.diagnosis)` in the worktree, then publish"
			},
			{
				when: do.inBase.out.holds
				deny: "the diagnosis commit is in \(vars.into) already, so no published range can hold it; step `drift`"
			},
			{
				when:   do.own.out.sets.surface.text == ""
				to:     "reworking"
				refuse: "a diagnosis commit is never published alone; " +
					"make the fix and step `\(vars.proved)`, or step `drift` if it works already"
			},
			accept,
		]
	}
	on: parts.Reclaims & {#reclaims: {modes: settings.modes, mode: vars.task.verification, expect: ""}}
}

states: publishing: {
	doc: "Leaves the worktree clean, and appends the publication."
	let left = do.status.out
	let litter = left.sets.all.added
	do: {
		// This keeps the tree under a ref, so what is removed below is not lost.
		status: {
			effect: "git.changes"
			with: {
				dir:    vars.worktree
				branch: _files.branch
				base:   vars.commit
				sets: {all: globs: ["**"], work: {globs: ["**"], except: list.Concat([settings.ignore, vars.created])}}
			}
			then: [
				_rework & {when: left.problem != "", #why: left.problem},
				_rework & {
					when: left.sets.work.text != ""
					#why: "files changed during the commit: \(left.sets.work.text)"
				},
			]
		}
		sweep: {
			effect: "file.remove"
			when:   len(litter) > 0
			with: paths: [for file in litter {"\(vars.worktree)/\(file)"}]
		}
		range: {
			effect: "git.ancestry"
			with: {dir: vars.root, ancestor: "refs/heads/\(vars.into)", commit: vars.commit}
			then: [_rework & {
				when: range.out.base == ""
				#why: "\(_files.branch) shares no commit with a branch \(vars.into); restore that branch"
			}]
		}
		progress: {effect: "doc.records", with: path: _files.progress}
		record: {
			effect: "file.append"
			with: {
				path: _files.progress
				fields: [
					{publication: (rune.ReadProgress & {#doc: progress.out}).publications + 1},
					{base_commit: range.out.base},
					{artifact_commit: vars.commit},
					{attempt: vars.attempt},
				]
			}
		}
	}
	next: [{
		to: "done"
		set: base: do.range.out.base
		say: [
			if len(litter) > 0 {
				"removed the output of commands from the worktree; `git diff \(vars.commit) \(left.tree)` shows it"
			},
			if (rune.SameCommit & {#a: vars.commit, #b: vars.past.rejected}).same {
				"this is the commit that was rejected, unchanged"
			},
		]
	}]
}

// A branch back to the last stage.
_rework: {
	#why:   string
	to:     "reworking"
	refuse: "\(#why); nothing is published until you step `\(vars.proved)` again"
}
