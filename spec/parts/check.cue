package parts

import (
	"list"
	"strings"
)

// The states that try a stage. A command runs only while no fault has been found.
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

			_lines: {#settings.commands, check: #job.check, oracle: #job.oracle}
			_expected: [if stage.want == "pass" {""}, if #job.expect != "" {#job.expect}, #vars.expect][0]
			_diff: [if do.remaining.out != _|_ {do.remaining.out}, do.changes.out][0]

			// A stage that is claimed again is proved without the work that came after it.
			_again: !last && (stage.again && #vars.evidence[stage.name] != _|_ || #evidence.inherited)

			doc: "Compares the files, and runs the commands of \(stage.name)."
			do: {
				worktree: {
					effect: "git.worktree"
					with: {dir: #job.main, path: #job.worktree, branch: #job.branch, base: #job.base}
				}
				setup: {
					effect: "check"
					when:   len(_unready) == 0 && !#vars.prepared && #job.setup != ""
					with: {command: #job.setup, dir: #job.worktree, timeout: #settings.timeout, ignore: _ignore}
				}
				changes: {
					effect: "git.changes"
					when:   len(_unready) == 0
					with:   _comparison
				}

				// A new file that is not allowed may be the output of a command that the worker ran by hand.
				without: {
					effect: "git.graft"
					when:   len(_strays) > 0
					with: {dir: #job.main, base: _diff.tree, from: _diff.base, take: paths: _strays}
				}
				probe: {
					effect: "check"
					when:   len(_strays) > 0
					with: {
						command: strings.Join([for name in stage.run if _lines[name] != "" {"(\n\(_lines[name])\n)"}], "\n")
						dir:     #job.worktree
						tree:    do.without.out.tree
						away:    true
						setup:   #job.setup
						timeout: #settings.timeout
						ignore:  _ignore
					}
				}
				remaining: {
					effect: "git.changes"
					when: [if do.probe.out != _|_ {len(do.probe.out.created) > 0}, false][0]
					with: _comparison
				}

				alone: {
					effect: "git.graft"
					when:   _again && len(_faults) == 0
					with: {
						dir:  #job.main
						base: _diff.base
						from: _diff.tree
						take: paths: list.Concat([for class in stage.differ {_diff.sets[class].paths}])
					}
				}
				for i, name in stage.run {
					(name): {
						effect: "check"
						after: [if i > 0 {stage.run[i-1]}, "alone"][0]
						when: len(_faults) == 0 && !list.Contains(["", for j, other in stage.run if j < i {_lines[other]}], _lines[name])
						with: {
							command: _lines[name]
							dir:     #job.worktree
							tree:    _tree
							away:    _again
							setup:   #job.setup
							expect:  _expected
							timeout: #settings.timeout
							ignore:  _ignore
							patterns: {none: #settings.no_tests, some: #settings.some_tests}
							failures: #settings.failures
							if name == "oracle" {tolerate: #job.known_red}
						}
					}
				}
			}

			_comparison: {
				dir:      #job.worktree
				branch:   #job.branch
				base:     #job.base
				upstream: #job.into
				ignore:   _ignore
				sets: (#Classes & {job: #job, vars: #vars}).out
				if index > 0 {
					let before = #vars.evidence[m.stages[index-1].name]
					since: {base: before.base, tree: before.tree}
				}
			}

			_tree: [if _again {do.alone.out.tree}, _diff.tree][0]
			_ran: [for name in stage.run if do[name].out != _|_ {what: name, out: do[name].out}]
			_made: list.Concat([for name in ["setup", "probe"] if do[name].out != _|_ {do[name].out.created}, for r in _ran {r.out.created}])
			_ignore: {globs: #settings.ignore, paths: list.Concat([#vars.created, _made])}

			// Faults that leave nothing to compare.
			_unready: [
				if do.worktree.out.problem != "" {do.worktree.out.problem},
				if do.worktree.out.created {
					strings.Join([
						"the worktree \(#job.worktree) was gone, and has been made again from the branch \(#job.branch)",
						if #vars.proved != "" {
							"to get its files back as they were at \(#vars.proved), run there: git restore --source=\(#vars.evidence[#vars.proved].tree) ."
						},
					], "; ")
				},
				if do.setup.out != _|_ if !do.setup.out.ok {"setup \(do.setup.out.ending)\((#Output & {result: do.setup.out}).out)"},
				if do.changes.out != _|_ if _diff.problem != "" {_diff.problem},
			]

			// Changed files that the stage does not allow.
			_breaches: [
				if do.changes.out != _|_ for b in [
					{files: _diff.sets.outside, why: "outside the surface", hint: #evidence.outside},
					for class, words in _className if !_again && !list.Contains(stage.differ, class) {
						{files: _diff.sets[class], why: "\(words) may not change at \(stage.name)", hint: "set them aside with `git stash -u`"}
					},
					for class in stage.frozen if index > 0 let before = m.stages[index-1] {
						files: _diff.since[class]
						why:   "\(_className[class]) may not change after \(before.name)"
						hint: [if before.again {"step `\(before.name)` again"}, ""][0]
					},
				] if b.files.text != "" {b},
			]
			_strays: list.Concat([for b in _breaches {b.files.added}])

			_faults: list.Concat([
				_unready,
				[for b in _breaches {strings.Join(["\(b.why): \(b.files.text); undo those changes", if b.hint != "" {b.hint}], ", or ")}],
				for r in _ran let miss = (#Miss & {result: r.out, want: stage.want, expect: _expected}).out {
					[
						if len(r.out.modified) > 0 {
							"files changed while the \(r.what) ran: \(strings.Join(r.out.modified, ", ")); delete any that are its output, and step `\(stage.name)` again"
						},
						if miss != "" {"the \(r.what) \(miss)\((#Output & {result: r.out}).out)"},
					]
				},
			])

			// What the commands print says more than a missing change, so it comes first.
			_refusal: strings.Join([
				for fault in _faults {fault},
				if len(_faults)+len(_ran) == 0 {"\(stage.name) has no command to run"},
				if len(_ran) > 0 for class in stage.needs if _diff.sets[class].text == "" {
					"\(stage.name) needs a change to \(_className[class]), and \(#job.worktree) has none"
				},
			], "\n")

			_learnt: {
				created: _ignore.paths
				prepared: [if do.setup.out != _|_ {do.setup.out.ok}, #vars.prepared && !do.worktree.out.created][0]
			}
			_named: [if len(_made) > 0 {"made by the commands, and never committed: \(strings.Join(_made, ", "))"}]

			next: [
				{when: _refusal != "", to: claim.back, set: _learnt, refuse: _refusal, say: strings.Join(_named, "")},
				{
					to: "\(here).proved"
					set: {
						_learnt

						// The proofs of later stages rested on the one that this replaces.
						evidence: {
							for j, s in m.stages if j < index {(s.name): #vars.evidence[s.name]}
							(stage.name): {
								base: _diff.base
								tree: _tree
								at:   #evidence.now
								if stage.want == "fail" {expect: _expected}
								runs: [for r in _ran {name: r.what, command: r.out.command, exit: r.out.exit, log: r.out.log}]
							}
						}
						proved: stage.name
						stat:   _diff.stat
						note:   ""
					}
					say: strings.Join([
						"\(stage.name): " + strings.Join([for r in _ran {"the \(r.what) \(r.out.ending)"}], ", and "),
						for line in _named {line},
					], "\n")
				},
			]
		}
	}
}
