package execute

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

states: ready: {
	instruct: strings.Join([
		if vars.past.finding != "" {vars.past.finding + "\n"},
		"The evidence is complete. Compare the diff in \(vars.worktree) with what the task accepts:",
		for criterion in vars.task.acceptance {"  - \(criterion)"},
		"Then step `publish` with a summary of one line. After any further edit, step `\(vars.proved)` again.",
		_trail,
	], "\n")
	scope: {dir: vars.worktree, write: vars.surface, no_read: vars.task.forbidden}
	on: publish: _publish
	on: parts.Reclaims & {#reclaims: {modes: settings.modes, mode: vars.task.verification, expect: ""}}
}

_publish: {
	data: summary!: #Prose
	let now = do.changes.out
	let proof = vars.evidence[vars.proved]
	let bug = vars.diagnosis != "" && now.problem == ""
	do: {
		progress: {effect: "doc.records", with: path: _files.progress}
		changes: {
			effect: "git.changes"
			with: {dir: vars.worktree, branch: _files.branch, base: vars.base, upstream: vars.into, ignore: _ignore}
		}
		inHead: {effect: "git.ancestry", when: bug, with: {dir: vars.root, ancestor: vars.diagnosis, commit: now.head}}
		inBase: {effect: "git.ancestry", when: bug, with: {dir: vars.root, ancestor: vars.diagnosis, commit: now.base}}
		own: {effect: "git.changes", when: bug, with: _ownWork}
	}
	next: [
		{when: (rune.ReadProgress & {#doc: do.progress.out}).attempt > vars.attempt, deny: "\(_superseded), which has taken over; step `abort` to end this one"},
		{
			when: now.problem != "" || now.tree != proof.tree || len(now.paths) == 0
			to:   "reworking"
			refuse: [
				if now.problem != "" {now.problem},
				if len(now.paths) == 0 {"the work does not differ from \(vars.into)"},
				"files have changed since \(vars.proved)",
			][0] + "; nothing is published until you step `\(vars.proved)` again"
		},
		{
			when: [if bug {!do.inHead.out.holds}, false][0]
			deny: "\(_files.branch) has lost the diagnosis commit; run `git merge \(vars.diagnosis)` in the worktree, then publish"
		},
		{
			when: [if bug {do.inBase.out.holds}, false][0]
			deny: "the diagnosis commit is in \(vars.into) already, so no published range can hold it; step `drift`"
		},
		{
			when: [if bug {do.own.out.sets.surface.text == ""}, false][0]
			to:     "reworking"
			refuse: "a diagnosis commit is never published alone; make the fix and step `\(vars.proved)`, or step `drift` if it works already"
		},
		{to: "committing", set: {outcome: data.summary, if run.caller != _|_ {author: run.caller}}},
	]
}

states: publishing: {
	doc: "Leaves the worktree clean, and appends the publication."
	let left = do.status.out
	let clean = left.problem == "" && left.sets.work.text == ""
	let litter = [for file in left.sets.all.added if !list.Contains(left.sets.work.paths, file) {file}]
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
		}
		sweep: {effect: "file.remove", when: clean && len(litter) > 0, with: paths: [for file in litter {"\(vars.worktree)/\(file)"}]}
		range: {effect: "git.ancestry", with: {dir: vars.root, ancestor: "refs/heads/\(vars.into)", commit: vars.commit}}
		progress: {effect: "doc.records", with: path: _files.progress}
		record: {
			effect: "file.append"
			when:   clean && do.range.out.base != ""
			with: {
				path: _files.progress
				fields: [
					{publication: (rune.ReadProgress & {#doc: do.progress.out}).publications + 1},
					{base_commit: do.range.out.base},
					{artifact_commit: vars.commit},
					{attempt: vars.attempt},
				]
			}
		}
	}
	next: [
		{
			when: do.record.out == _|_
			to:   "reworking"
			refuse: [
				if left.problem != "" {left.problem},
				if !clean {"files changed during the commit: \(left.sets.work.text)"},
				"\(_files.branch) shares no commit with a branch \(vars.into); restore that branch",
			][0] + "; nothing is published until you step `\(vars.proved)` again"
		},
		{
			to: "done"
			set: base: do.range.out.base
			say: strings.Join([
				if len(litter) > 0 {"removed the output of commands from the worktree; `git diff \(vars.commit) \(left.tree)` shows it"},
				if (rune.SameCommit & {#a: vars.commit, #b: vars.past.rejected}).same {"this is the commit that was rejected, unchanged"},
			], "\n")
		},
	]
}

// What every return holds.
_returned: {
	work: [if input.work =~ "^\\S+$" {strings.SliceRunes(input.work, 0, list.Min([len(strings.Runes(input.work)), 40]))}, "unknown"][0]
	summary:       strings.Join(strings.Fields(vars.outcome), " ")
	worktree_path: vars.worktree
	attempt:       vars.attempt
}

states: done: {
	final: true
	returns: {_returned, status: "done", worktree: "kept", base_commit: vars.base, artifact_commit: vars.commit}
}
