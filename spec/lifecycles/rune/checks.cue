package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

states: testing: {
	doc: "Runs the check, runs it without the change, and runs the oracle."
	let probing = settings.probe && len(_stages) > 1 && !vars.inseparable
	let shared = {
		dir:     _files.worktree
		timeout: settings.timeout
		(parts.#Reading & {"settings": settings}).out
		failures: settings.failures
	}
	let suite = {shared, command: vars.oracle, tree: vars.commit, tolerate: vars.known_red, ignore: _ignore}
	let checkMiss = (parts.#Miss & {result: do.check.out}).out
	let oracleMiss = (parts.#Miss & {result: do.oracle.out, known_red: vars.known_red}).out

	// What has been seen so far, for the verifier and the record.
	let probed = *do.probe.out.outcome | "skipped"
	let known = {
		created: list.Concat([
			vars.created,
			for ran in ["check", "oracle", "again"] if do[ran].out != _|_ {do[ran].out.created},
		])
		seen: {
			local_check: "`\(vars.task.check.command)` \(do.check.out.ending)"
			sensitivity_check: [
				if probed == "skipped" {"skipped"},
				if probed == "passed" || probed == "failed" {"without the change, the check \(do.probe.out.ending)"},
				if probed == "setup" {"skipped: the probe's setup \(do.probe.out.ending)"},
				"skipped: the probe's check \(do.probe.out.ending)",
			][0]
			oracle_result: [
				if vars.oracle == "" {"none"},
				if do.oracle.out == _|_ {"not run"},
				if do.oracle.out != _|_ if oracleMiss == "" {"passing"},
				"failing",
			][0]
			output: do.check.out.output
		}
	}

	do: {
		check: {
			effect: "check"
			with: {shared, command: vars.task.check.command, tree: vars.commit, ignore: _ignore}
			then: [_fail & {
				when:       checkMiss != ""
				#criterion: "the task's check passes"
				#why:       "the check \(checkMiss)"
				set: {known, verdict: evidence: check.out.output}
			}]
		}
		before: {
			effect: "git.graft"
			when:   probing
			with: {
				dir:  _main
				base: vars.base
				from: vars.commit
				take: paths: vars.early
				if list.Contains(_stages[0].differ, "tests") {
					inline: {languages: (parts.#Inline & {"settings": settings}).out.languages, of: globs: vars.surface}
				}
			}
		}
		probe: {
			effect: "check"
			when:   probing
			with: {
				shared
				(parts.#Clean & {job: _job, "settings": settings, base: vars.base}).out
				command: vars.task.check.command
				tree:    before.out.tree
				away:    true
			}

			// A probe that neither passes nor fails says nothing.
			let want = _stages[0].want
			then: [_fail & {
				when: {pass: probe.out.outcome == "failed", fail: probe.out.outcome == "passed" && probe.out.ok}[want]
				#criterion: "without the change, the check must \(want)"
				#why:       "there it \(probe.out.ending)"
				set: {known, verdict: evidence: probe.out.output}
			}]
		}
		oracle: {
			effect: "check"
			when:   vars.oracle != ""
			with:   suite
			then: [{when: oracleMiss == "", to: "verifying", set: known}]
		}
		again: {effect: "check", when: vars.oracle != "", with: suite}
	}

	let second = do.again.out
	let named = do.oracle.out.failing
	next: [
		{when: vars.oracle == "", to: "verifying", set: known},
		_unverified & {
			when: (parts.#Miss & {result: second}).out == ""
			#reason: "oracle"
			#why:    "the oracle \(oracleMiss), and then passes on the same commit"
			set:     known
			set: verdict: {
				flaky: strings.Join([for test in named {test}, if len(named) == 0 {"unnamed"}], ", ")
				evidence: do.oracle.out.output
			}
		},
		_unverified & {
			when:    second.outcome == "unrunnable" || second.outcome == "signal"
			#reason: "oracle"
			#why:    "the oracle \(second.ending)"
			set: {known, verdict: evidence: second.output}
		},
		_fail & {
			#criterion: "the oracle has no new failure"
			#why:       "the oracle \(oracleMiss), twice"
			set: {known, verdict: evidence: second.output}
		},
	]
}
