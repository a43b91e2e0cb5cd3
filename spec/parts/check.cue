package parts

import (
	"list"
	"strings"
)

// The states that try a stage. Each reads from top to bottom, and the first fault sends the run back.
_Checks: {
	#job:      _
	#settings: _
	#vars:     _
	#evidence: _

	for mode, m in #settings.modes for index, stage in m.stages
	let here = "\(mode).\(stage.name)"
	let last = index == len(m.stages)-1
	for claim in [
		{state: "check", back: here},
		if stage.again && !last {{state: "recheck", back: "\(mode).\(m.stages[index+1].name)"}},
	] {
		"\(here).\(claim.state)": {
			#mode:  mode
			#stage: stage
			doc:    "Compares the files, and runs the commands of \(stage.name)."

			// What the commands have made so far is no part of the work.
			let made = list.Concat([
				for name in ["setup", "probe", for name in stage.run {name}]
				if do[name].out != _|_ {do[name].out.created},
			])
			let named = [if len(made) > 0 {"made by the commands, and never committed: \(strings.Join(made, ", "))"}]
			let notWork = {globs: #settings.ignore, paths: list.Concat([#vars.created, made])}
			let learnt = {created: notWork.paths, prepared: *do.setup.out.ok | #vars.prepared}
			let back = {to: claim.back, set: learnt, say: named}

			// A stage that is claimed again is proved without the work that came after it.
			let again = !last && (stage.again && #vars.evidence[stage.name] != _|_ || #evidence.inherited)
			let lines = {#settings.commands, check: #job.check, oracle: #job.oracle}
			let commands = [for name in stage.run if lines[name] != "" {lines[name]}]
			let comparison = {
				dir:      #job.worktree
				branch:   #job.branch
				base:     #job.base
				upstream: #job.into
				ignore:   notWork
				sets: (#Classes & {job: #job, vars: #vars}).out
				if index > 0 {
					let before = #vars.evidence[m.stages[index-1].name]
					since: {base: before.base, tree: before.tree}
				}
			}
			let diff = *do.remaining.out | do.changes.out
			let breaches = _Breaches & {
				#diff:    diff
				#stages:  m.stages
				#index:   index
				#again:   again
				#outside: #evidence.outside
			}
			let lacking = [
				for class in stage.needs if diff.sets[class].text == "" {
					"\(stage.name) needs a change to \(_className[class]), and \(#job.worktree) has none"
				},
			]
			let tested = *do.alone.out.tree | diff.tree
			let expected = [if stage.want == "pass" {""}, if #job.expect != "" {#job.expect}, #vars.expect][0]

			do: {
				worktree: {
					effect: "git.worktree"
					with: {dir: #job.main, path: #job.worktree, branch: #job.branch, base: #job.base}
					then: [
						{when: do.worktree.out.problem != "", to: claim.back, refuse: do.worktree.out.problem},
						{
							when: do.worktree.out.created
							to:   claim.back
							set: prepared: false
							refuse: (_Remade & {job: #job, vars: #vars}).out
						},
					]
				}
				setup: {
					effect: "check"
					when:   !#vars.prepared && #job.setup != ""
					with: {command: #job.setup, dir: #job.worktree, timeout: #settings.timeout, ignore: notWork}
					then: [back & {when: !setup.out.ok, refuse: ["setup \(setup.out.ending)", setup.out.output]}]
				}
				changes: {
					effect: "git.changes"
					with:   comparison
					then: [
						back & {when: diff.problem != "", refuse: diff.problem},
						back & {when: len(breaches.lines) > 0 && len(breaches.added) == 0, refuse: breaches.lines},
						back & {when: len(commands) == 0, refuse: "\(stage.name) has no command to run"},
					]
				}

				// A new file that is not allowed may be the output of a command that the worker ran by hand.
				without: {
					effect: "git.graft"
					when:   len(breaches.added) > 0
					with: {dir: #job.main, base: diff.tree, from: diff.base, take: paths: breaches.added}
				}
				probe: {
					effect: "check"
					when:   do.without.out != _|_
					with: {
						command: strings.Join([for line in commands {"(\n\(line)\n)"}], "\n")
						dir:     #job.worktree
						tree:    do.without.out.tree
						away:    true
						setup:   #job.setup
						timeout: #settings.timeout
						ignore:  notWork
					}
					then: [back & {when: len(do.probe.out.created) == 0, refuse: breaches.lines}]
				}
				remaining: {
					effect: "git.changes"
					when:   do.probe.out != _|_
					with:   comparison
					then: [back & {
						when: diff.problem != "" || len(breaches.lines) > 0
						refuse: list.Concat([[diff.problem], breaches.lines])
					}]
				}

				alone: {
					effect: "git.graft"
					when:   again
					with: {
						dir:  #job.main
						base: diff.base
						from: diff.tree
						take: paths: list.Concat([for class in stage.differ {diff.sets[class].paths}])
					}
				}
				for i, name in stage.run {
					(name): {
						effect: "check"
						after:  *stage.run[i-1] | "alone"
						when: !list.Contains(["", for j, other in stage.run if j < i {lines[other]}], lines[name])
						with: {
							command: lines[name]
							dir:     #job.worktree
							tree:    tested
							away:    again
							setup:   #job.setup
							expect:  expected
							timeout: #settings.timeout
							ignore:  notWork
							patterns: {none: #settings.no_tests, some: #settings.some_tests}
							failures: #settings.failures
							if name == "oracle" {tolerate: #job.known_red}
						}
						let judged = _Faults & {#what: name, #result: do[name].out, #claimed: stage, #expect: expected}

						// What the command prints says more than a missing change, so it comes first.
						then: [back & {when: len(judged.lines) > 0, refuse: list.Concat([judged.lines, lacking])}]
					}
				}
			}

			let ran = [for what in stage.run let out = do[what].out if out != _|_ {name: what, out}]
			next: [
				if len(stage.needs) > 0 {back & {when: len(lacking) > 0, refuse: lacking}},
				{
					to: "\(here).proved"
					set: {
						learnt

						// The proofs of later stages rested on the one that this replaces.
						evidence: {
							for j, s in m.stages if j < index {(s.name): #vars.evidence[s.name]}
							(stage.name): {
								base: diff.base
								tree: tested
								at:   #evidence.now
								if stage.want == "fail" {expect: expected}
								runs: [for r in ran {name: r.name, command: r.command, exit: r.exit, log: r.log}]
							}
						}
						proved: stage.name
						stat:   diff.stat
						note:   ""
					}
					say: [
						"\(stage.name): " + strings.Join([for r in ran {"the \(r.name) \(r.ending)"}], ", and "),
						for line in named {line},
					]
				},
			]
		}
	}
}
