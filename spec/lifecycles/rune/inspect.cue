package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

// The verifier's mechanical steps begin here. The first that does not hold settles the verdict.
states: inspecting: {
	doc: "Checks the worktree, the records and the published diff."
	let task = vars.task
	let bug = task.type == "bug"
	let mitigation = task.remediation == "mitigation"
	let named = [for file in *do.scripts.out.named | [] if list.Contains(_job.declared, file) {file}]
	let found = {scripts: do.scripts.out.files, mixed_programs: list.Concat([vars.mixed, named])}
	do: {
		log: {effect: "doc.records", with: path: _files.progress}
		record: {effect: "doc.records", with: path: _files.verify}
		checkout: {effect: "git.checkout", with: dir: _files.worktree}
		worktree: _compareWorktree
		contract: {effect: "file.stat", with: paths: [_files.task]}
		followup: {
			effect: "doc.markdown"
			when:   mitigation && task.root_cause_followup =~ rune.TaskID
			with: {path: (rune.Files & {#root: _main, #id: task.root_cause_followup}).task, sections: []}
		}
		scripts: {effect: "shell.programs", with: {settings.scripts, lines: [task.check.command, vars.oracle]}}
		published: {
			effect: "git.changes"
			with: {
				dir:  _main
				base: vars.base
				tree: vars.commit
				sets: (parts.#Classes & {job: _job, "vars": found}).out
				inline: (parts.#Inline & {"settings": settings}).out
			}
		}
		inCommit: {effect: "git.ancestry", when: bug, with: {dir: _main, ancestor: vars.diagnosis, commit: vars.commit}}
		inBase: {effect: "git.ancestry", when: bug, with: {dir: _main, ancestor: vars.diagnosis, commit: vars.base}}
	}

	let badArtifact = _unverified & {#reason: "artifact"}
	let badEvidence = _unverified & {#reason: "evidence"}
	let clashes = (_attempts & {#doc: do.record.out, #this: vars.v}).clashes
	let link = rune.Texts & {
		#from: {for key, value in *do.followup.out.front | {} {(strings.ToLower(key)): value}}
		#keys: ["type", "remediation", "milestone"]
	}
	let linked = strings.ToLower("\(link.type) \(link.remediation) \(link.milestone)")
	let diff = do.published.out
	let progress = rune.ReadProgress & {#doc: do.log.out}
	let gaps = (_evidenceGaps & {#blocks: progress.current, #tree: diff.tree}).lines
	next: [
		_unreadable & {#file: do.log.out},
		_unreadable & {#file: do.record.out},
		badArtifact & {
			when: do.checkout.out.problem == "" && do.checkout.out.main != vars.root
			#why: "\(_files.worktree) belongs to another repository"
		},
		badArtifact & _astray & {#changes: do.worktree.out},
		badEvidence & {when: len(clashes) > 0, #why: "\(_files.verify) \(clashes[0])"},

		// The contract.
		badEvidence & {
			when: do.contract.out.files[0].hash != vars.hash
			#why: "the task file has changed since the claim"
		},
		badEvidence & {
			when: bug && task.remediation !~ "^(root_cause|mitigation)$" ||
				!bug && task.remediation !~ "^(not_applicable)?$"
			#why: "a \(task.type) cannot have remediation \"\(task.remediation)\""
		},
		badEvidence & {
			when: !mitigation && task.root_cause_followup !~ "^(none)?$"
			#why: "only a mitigation has a root_cause_followup"
		},
		badEvidence & {
			when: mitigation && linked != strings.ToLower("bug root_cause \(task.milestone)")
			#why: "root_cause_followup must name a root_cause bug of the same milestone, " +
				"and \"\(task.root_cause_followup)\" is none"
		},

		// The diff.
		_fail & {
			when:       diff.sets.outside.text != ""
			#criterion: "the diff stays in the surface"
			#why:       "it changes \(diff.sets.outside.text)"
			set: verdict: in_surface: "no"
		},
		for class, words in {tests: "tests", source: "production code"} {
			_fail & {
				when:       diff.sets[class].text != "" && !list.Contains(_stages[len(_stages)-1].differ, class)
				#criterion: "\(task.verification) changes no \(words)"
				#why:       "it changes \(diff.sets[class].text)"
			}
		},

		// The evidence.
		badEvidence & {when: len(gaps) > 0, #why: "\(_files.progress): \(gaps[0])"},
		badEvidence & {
			when: !(*do.inCommit.out.holds | true) || (*do.inBase.out.holds | false)
			#why: "the published range does not hold the diagnosis commit"
		},
		badEvidence & {
			when: bug && len([for file in task.check.files if list.Contains(diff.paths, file) {file}]) == 0
			#why: "the published range does not hold the diagnosis's test"
		},
		{
			to: "testing"
			set: {
				stat: diff.stat
				early: [
					for class in _stages[0].differ for file in diff.sets[class].paths
					if class == "source" || !list.Contains(diff.sets.source.paths, file) {file},
				]
				inseparable: diff.sets.programs.text != ""
				ticks: [for block in progress.current if (block.tick & string) != _|_ {block.tick}]
			}
		},
	]
}

_stages: settings.modes[vars.task.verification].stages

// What is wrong with the last record of each stage, given the tree that was published.
_evidenceGaps: {
	#blocks: _
	#tree:   string

	let mode = vars.task.verification
	lines: [
		for i, stage in _stages
		let records = [{}, for block in #blocks if block[stage.name] != _|_ {block}]
		let treeKey = "\(stage.name)_tree"
		let record = rune.Texts & {#from: records[len(records)-1], #keys: [stage.name, "verification", treeKey]}
		for gap in [
			if record[stage.name] !~ "^(?i)[*]*confirmed" {"is not confirmed"},
			if record.verification !~ "^(?i)(\(mode))?$" {"is recorded under \(record.verification), not \(mode)"},
			if i == len(_stages)-1 && !list.Contains(["", #tree], record[treeKey]) {
				"was seen on other files than were published"
			},
		] {"\(stage.name) \(gap)"},
	]
}
