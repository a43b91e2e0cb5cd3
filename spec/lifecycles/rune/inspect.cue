package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

// The verifier's mechanical steps. The first that does not hold settles the verdict.

_stages: settings.modes[vars.task.verification].stages

// What differs from the published commit in the worktree.
_compareWorktree: {effect: "git.changes", with: {dir: _files.worktree, branch: _files.branch, base: vars.commit, ignore: _ignore}}

// Why the worktree is not exactly the published commit, or "".
_astray: {
	#changes: _
	why: [
		if #changes.problem != "" {#changes.problem},
		if #changes.head != vars.commit {"\(_files.branch) is at \(#changes.head), not at the published commit"},
		if len(#changes.paths) > 0 {"the worktree has uncommitted changes: \(strings.Join(#changes.paths, ", "))"},
		"",
	][0]
}

states: inspecting: {
	doc: "Checks the worktree, the records and the published diff."
	let task = vars.task
	let progress = rune.ReadProgress & {#doc: do.log.out}
	let diff = do.published.out
	let bug = task.type == "bug"
	let mitigation = task.remediation == "mitigation" && task.root_cause_followup =~ rune.TaskID
	let unreadable = (_unreadable & {#docs: [do.log.out, do.record.out]}).problem
	do: {
		checkout: {effect: "git.checkout", with: dir: _files.worktree}
		worktree: _compareWorktree
		record: {effect: "doc.records", with: path: _files.verify}
		log: {effect: "doc.records", with: path: _files.progress}
		contract: {effect: "file.stat", with: paths: [_files.task]}
		followup: {
			effect: "doc.markdown"
			when:   mitigation
			with: {path: (rune.Files & {#root: vars.root, #id: task.root_cause_followup}).task, sections: []}
		}
		scripts: {effect: "shell.programs", with: {settings.scripts, lines: [task.check.command, vars.oracle]}}
		published: {
			effect: "git.changes"
			with: {dir: vars.root, base: vars.base, tree: vars.commit, sets: (parts.#Classes & {job: _job, "vars": scripts: do.scripts.out.files}).out}
		}
		inCommit: {effect: "git.ancestry", when: bug, with: {dir: vars.root, ancestor: vars.diagnosis, commit: vars.commit}}
		inBase: {effect: "git.ancestry", when: bug, with: {dir: vars.root, ancestor: vars.diagnosis, commit: vars.base}}
	}

	_artifact: [
		if do.checkout.out.problem == "" && do.checkout.out.main != vars.root {"\(_files.worktree) belongs to another repository"},
		(_astray & {#changes: do.worktree.out}).why,
	][0]
	_clash: (_attempts & {#doc: do.record.out, #next: vars.v}).clash

	_link: rune.Texts & {#from: {for key, value in do.followup.out.front {(strings.ToLower(key)): value}}, #keys: ["type", "remediation", "milestone"]}
	_linked: [if mitigation {strings.ToLower("\(_link.type) \(_link.remediation) \(_link.milestone)") == strings.ToLower("bug root_cause \(task.milestone)")}, false][0]
	_contract: [
		if do.contract.out.files[0].hash != vars.hash {"the task file has changed since the claim"},
		if !list.Contains([if bug {["root_cause", "mitigation"]}, ["not_applicable", ""]][0], task.remediation) {
			"a \(task.type) cannot have remediation \"\(task.remediation)\""
		},
		if task.remediation != "mitigation" && task.root_cause_followup !~ "^(none)?$" {"only a mitigation has a root_cause_followup"},
		if task.remediation == "mitigation" && !_linked {
			"root_cause_followup must name a root_cause bug of the same milestone, and \"\(task.root_cause_followup)\" is none"
		},
	]

	_evidence: [
		for i, stage in _stages
		let records = [for block in progress.current if block[stage.name] != _|_ {block}]
		let record = rune.Texts & {#from: [{}, for r in records {r}][len(records)], #keys: [stage.name, "verification", "\(stage.name)_tree"]}
		for fault in [
			if record[stage.name] !~ "^(?i)[*]*confirmed" {"\(stage.name) is not confirmed"},
			if record.verification !~ "^(?i)(\(task.verification))?$" {"\(stage.name) is recorded under \(record.verification), not \(task.verification)"},
			if i == len(_stages)-1 && !list.Contains(["", diff.tree], record["\(stage.name)_tree"]) {"\(stage.name) was seen on other files than were published"},
		] {"\(_files.progress): \(fault)"},
		if bug if !do.inCommit.out.holds || do.inBase.out.holds {"the published range does not hold the diagnosis commit"},
		if bug if len([for file in task.check.files if list.Contains(diff.paths, file) {file}]) == 0 {"the published range does not hold the diagnosis's test"},
	]

	_barred: [
		for class, words in {tests: "tests", source: "production code"}
		if !list.Contains(_stages[len(_stages)-1].differ, class) && diff.sets[class].text != "" {
			criterion: "\(task.verification) changes no \(words)"
			files:     diff.sets[class].text
		},
	]

	next: [
		{when: unreadable != "", deny: unreadable},
		{when: _artifact != "", to: "failing", set: _unverified & {#reason: "artifact", #why: _artifact}},
		{when: _clash != "", to: "failing", set: _unverified & {#reason: "evidence", #why: "\(_files.verify) \(_clash)"}},
		{when: len(_contract) > 0, to: "failing", set: _unverified & {#reason: "evidence", #why: _contract[0]}},
		{
			when: diff.sets.outside.text != ""
			to:   "failing"
			set: _fail & {#criterion: "the diff stays in the surface", #why: "it changes \(diff.sets.outside.text)", verdict: in_surface: "no"}
		},
		{when: len(_barred) > 0, to: "failing", set: _fail & {#criterion: _barred[0].criterion, #why: "it changes \(_barred[0].files)"}},
		{when: len(_evidence) > 0, to: "failing", set: _unverified & {#reason: "evidence", #why: _evidence[0]}},
		{
			to: "testing"
			set: {
				stat: diff.stat
				early: list.Concat([for class in _stages[0].differ {diff.sets[class].paths}])
				ticks: [for block in progress.current if (block.tick & string) != _|_ {block.tick}]
			}
		},
	]
}

states: testing: {
	doc: "Runs the check, runs it without the change, and runs the oracle."
	let first = _stages[0]
	let policy = settings
	let shared = {
		dir:     _files.worktree
		timeout: policy.timeout
		patterns: {none: policy.no_tests, some: policy.some_tests}
		failures: policy.failures
	}
	let suite = {shared, command: vars.oracle, tree: vars.commit, tolerate: vars.known_red, ignore: _ignore}
	do: {
		check: {effect: "check", with: {shared, command: vars.task.check.command, tree: vars.commit, ignore: _ignore}}
		before: {
			effect: "git.graft"
			when:   _checkMiss == "" && policy.probe && len(_stages) > 1
			with: {dir: vars.root, base: vars.base, from: vars.commit, take: paths: vars.early}
		}
		probe: {
			effect: "check"
			when:   before.out != _|_
			with: {shared, command: vars.task.check.command, tree: before.out.tree, away: true, setup: policy.setup}
		}
		oracle: {effect: "check", when: _checkMiss == "" && !_vacuous && vars.oracle != "", with: suite}
		again: {effect: "check", when: _oracleMiss != "", with: suite}
	}

	_checkMiss: (parts.#Miss & {result: do.check.out}).out
	_oracleMiss: [if do.oracle.out != _|_ {(parts.#Miss & {result: do.oracle.out}).out}, ""][0]
	// A probe that neither passes nor fails says nothing.
	_probed: [if do.probe.out != _|_ {do.probe.out.outcome =~ "^(passed|failed)$"}, false][0]
	_vacuous: [if _probed {(do.probe.out.outcome == "passed") != (first.want == "pass")}, false][0]

	_known: {
		created: list.Concat([vars.created, for ran in ["check", "oracle", "again"] if do[ran].out != _|_ {do[ran].out.created}])
		seen: {
			local_check: "`\(vars.task.check.command)` \(do.check.out.ending)"
			sensitivity_check: [
				if _probed {"without the change, the check \(do.probe.out.ending)"},
				if do.probe.out != _|_ {"skipped: the probe's \([if do.probe.out.outcome == "setup" {"setup"}, "check"][0]) \(do.probe.out.ending)"},
				"skipped",
			][0]
			oracle_result: [if vars.oracle == "" {"none"}, if do.oracle.out == _|_ {"not run"}, if _oracleMiss == "" {"passing"}, "failing"][0]
			output: do.check.out.output
		}
	}

	next: [
		{
			when: _checkMiss != ""
			to:   "failing"
			set: _known & _fail & {#criterion: "the task's check passes", #why: "the check \(_checkMiss)", verdict: evidence: do.check.out.output}
		},
		{
			when: _vacuous
			to:   "failing"
			set: _known & _fail & {#criterion: "without the change, the check must \(first.want)", #why: "there it \(do.probe.out.ending)", verdict: evidence: do.probe.out.output}
		},
		{when: _oracleMiss == "", to: "verifying", set: _known},
		{
			when: (parts.#Miss & {result: do.again.out}).out == ""
			to: "failing"
			set: _known & _unverified & {
				#reason: "oracle"
				#why:    "the oracle \(_oracleMiss), and then passes on the same commit"
				verdict: {flaky: [if len(do.oracle.out.failing) > 0 {strings.Join(do.oracle.out.failing, ", ")}, "unnamed"][0], evidence: do.oracle.out.output}
			}
		},
		{
			when: do.again.out.outcome =~ "^(unrunnable|signal)$"
			to:   "failing"
			set: _known & _unverified & {#reason: "oracle", #why: "the oracle \(do.again.out.ending)", verdict: evidence: do.again.out.output}
		},
		{
			to: "failing"
			set: _known & _fail & {#criterion: "the oracle has no new failure", #why: "the oracle \(_oracleMiss), twice", verdict: evidence: do.again.out.output}
		},
	]
}

// What our commands made in the worktree is removed, so that it is no part of the next attempt.
_findLitter: {
	effect: "git.changes"
	when:   len(vars.created) > 0
	with: {dir: _files.worktree, branch: _files.branch, sets: litter: paths: vars.created}
}
_sweep: {
	#litter: _
	effect:  "file.remove"
	when:    len(vars.created) > 0
	with: paths: [for file in #litter.sets.litter.added {"\(_files.worktree)/\(file)"}]
}
