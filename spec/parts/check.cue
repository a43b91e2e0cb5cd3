package parts

import (
	"list"
	"regexp"
	"strings"
)

// The states that try a stage. Each reads from top to bottom, and the first fault sends the run back.
_Checks: {
	#job:      _
	#settings: _
	#vars:     _
	#evidence: _
	let parameters = {job: #job, settings: #settings, vars: #vars}

	for mode, m in #settings.modes for index, stage in m.stages
	let here = "\(mode).\(stage.name)"
	let last = index == len(m.stages)-1
	for claim in [
		{state: "check", back: here},
		if stage.again && !last {{state: "recheck", back: "\(mode).\(m.stages[index+1].name)"}},
	]
	let terms = (_Relaxing & {stages: m.stages, "index": index, relax: #evidence.relax}).out {
		if list.Contains([for _, rule in terms {rule}], "gate") {
			"\(here).\(claim.state).asking": (_Asking & {
				#stage: stage.name
				#state: "\(here).\(claim.state)"
				#back:  claim.back
				#vars:  parameters.vars
			}).out
		}
		"\(here).\(claim.state)": {
			#mode:  mode
			#stage: stage
			doc:    "Compares the files, and runs the commands of \(stage.name)."

			// A project's oracle ends every mode.
			let ends = last && stage.want == "pass"
			let run = list.Concat([
				stage.run,
				if ends && #evidence.project {[if !list.Contains(stage.run, "oracle") {"oracle"}, "own_oracle"]},
			])

			// Between cycles, the first stage opens the next one. The last keeps the check of its own.
			let opens = index == 0 && #vars.between
			let ended = list.Concat([#vars.cycles, if opens {[#vars.evidence]}])
			let prior = [if !opens if #vars.evidence[stage.name] != _|_ {#vars.evidence[stage.name]}, {}][0]
			let lines = {
				#settings.commands
				check: [
					if index > 0 && #vars.between
					for r in #vars.evidence[m.stages[0].name].runs if r.name == "check" {r.command},
					#job.check,
				][0]
				oracle:     #job.oracle
				own_oracle: #job.own_oracle
			}
			let due = [
				for i, name in run
				if !list.Contains(["", for j, other in run if j < i {lines[other]}], lines[name]) {name},
			]
			let commands = [for name in due {lines[name]}]

			let litter = _Litter & {
				#results: [for name in ["setup", "probe", for name in run {name}] if do[name].out != _|_ {do[name].out}]
				#edited: *do.changes.out.edited | []
				#fixtures: [for file in *do.changes.out.unedited | [] if file =~ #settings.proof.fixtures {file}]
				if list.Contains(["passed", "failed"], *do.probe.out.outcome | "") {#probe: do.probe.out}
				#declared: #job.declared
				#known:    #vars
			}
			let notWork = {globs: #settings.ignore, paths: litter.paths}
			let retired = [
				for earlier in #vars.retirements if earlier.names != #vars.retiring.names {earlier},
				if len(#vars.retiring.names) > 0 {#vars.retiring},
			]
			let learnt = {
				created:     litter.paths
				created_as:  litter.digests
				retirements: retired
				on_record:   false
				prepared:    *do.setup.out.ok | #vars.prepared
			}
			let back = {to: claim.back, set: learnt, say: litter.lines}

			// A stage that is claimed again is proved without the work that came after it.
			let again = !last &&
			(#vars.asked.aside || stage.again && prior.tree != _|_ || #evidence.inherited && !opens)
			let classes = (#Classes & {job: #job, vars: #vars}).out
			let comparison = (_Comparison & {
				#given:   parameters
				#stages:  m.stages
				#index:   index
				#again:   again
				#classes: classes
				#ignore:  notWork
				#ended:   ended
				#prior:   prior
			}).out
			let diff = *do.remaining.out | do.changes.out
			let shared = {
				(#Reading & {settings: #settings}).out
				(#Clean & {job: #job, settings: #settings, base: diff.base}).out
				dir:      #job.worktree
				timeout:  #settings.timeout
				ignore:   notWork
				failures: #settings.failures
			}
			let breaches = _Breaches & {
				#diff:    diff
				#stages:  m.stages
				#index:   index
				#again:   again
				#outside: #evidence.outside
				#cures:   #evidence.cures
				#aside:   (*terms.aside | "forbid") != "forbid"
				#branch:  #job.branch
			}
			let lacking = (_Lacks & {#diff: diff, #stages: m.stages, #index: index, #worktree: #job.worktree}).lines
			let floor = [if diff.round != _|_ {diff.round.floor}, diff.base][0]
			let aside = [if #vars.asked.aside {(*diff.round.sets | diff.sets).source.text}, ""][0]
			let tested = *do.alone.out.tree | diff.tree
			let expected = [if stage.want == "pass" {""}, if #job.expect != "" {#job.expect}, #vars.expect][0]

			do: {
				worktree: {
					effect: "git.worktree"
					when:   #job.borrowed == _|_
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

				// A file that is not allowed, or that a command once made, may be the output of a run by hand.
				without: {
					effect: "git.graft"
					when:   len(breaches.added) > 0 || len(litter.doubtful) > 0
					with: {dir: #job.main, base: diff.tree, from: diff.base, take: paths: breaches.added}
				}
				probe: {
					effect: "check"
					when:   do.without.out != _|_
					with: {
						(#Clean & {job: #job, settings: #settings, base: diff.base}).out
						command: strings.Join([for line in commands {"(\n\(line)\n)"}], "\n")
						dir:     #job.worktree
						tree:    do.without.out.tree
						away:    true
						timeout: #settings.timeout
						env:     #settings.proof.env
						ignore: globs: #settings.ignore
					}
					then: [back & {
						when:   len(breaches.lines) > 0 && len(do.probe.out.created) == 0
						refuse: breaches.lines
					}]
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

				// A mixed program may hold the fix by now, so it is taken as it was at the earlier proof.
				alone_base: {
					effect: "git.graft"
					when:   again && len(#vars.mixed_programs) > 0 && prior.tree != _|_
					with: {
						dir:  #job.main
						base: floor
						from: prior.tree
						take: classes.programs
					}
				}
				alone: {
					effect: "git.graft"
					when:   again
					with: {
						(#Alone & {settings: #settings, "classes": classes, "stage": stage}).out
						dir:  #job.main
						base: *do.alone_base.out.tree | floor
						from: diff.tree
					}
				}
				for i, name in run {
					(name): {
						effect: "check"
						after:  *run[i-1] | "alone"
						when:   list.Contains(due, name)
						with: {
							shared
							command: lines[name]
							tree:    tested
							away:    again || ends
							expect:  expected
							// What a worker's command leaves behind must not vouch for the project's oracle.
							clean: {
								follows: due[0] != name && !(#evidence.project && lines[name] == #job.oracle)
								holds:   due[len(due)-1] != name
							}
							against: (_Against & {
								#given:   parameters
								#line:    lines[name]
								#lines:   commands
								#stages:  m.stages
								#index:   index
								#diff:    diff
								#tests:   classes.tests
								#retired: retired
								#prior:   prior
							}).out
							if name == "oracle" {tolerate: #job.known_red}
						}
						let judged = _Faults & {
							#what:   name
							#result: do[name].out
							#diff:   diff
							#stages: m.stages
							#index:  index
							#expect: expected
							#known:  #vars.on_record
							#cures:  #evidence.cures
							if name == "oracle" {#known_red: #job.known_red}
						}

						// What the command prints says more than a missing change, so it comes first.
						then: [back & {when: len(judged.lines) > 0, refuse: list.Concat([judged.lines, lacking])}]
					}
				}

				if controlled {
					(wreck): {
						effect: "git.graft"
						after:  run[len(run)-1]
						when:   diff.sets.source.text+diff.sets.programs.text != ""
						with: (_Wreck & {#given: parameters, #diff: diff}).out
					}
					(trial): {
						effect: "check"
						after:  wreck
						when:   do[wreck].out.destroyed != _|_
						with: {
							shared
							command: #job.check
							tree:    do[wreck].out.tree
							away:    true
							against: {base: diff.base, tolerate: #job.tolerant}
						}
						if stage.control == "refuse" {
							let unread = _Unread & {#files: control.files, #cures: #evidence.cures}
							then: [back & {when: control.passed, refuse: unread.out}]
						}
					}
				}
			}

			// With no red, nothing else shows that the check reads this checkout.
			let controlled = ends && list.Contains(stage.differ, "source") &&
			!list.Contains([for s in m.stages {s.want}], "fail")
			let wreck = "control_tree"
			let trial = "control_run"
			let control = {
				files: do[wreck].out.destroyed
				passed: (#Miss & {result: do[trial].out}).out == ""
				tree: do[wreck].out.tree
			}
			let dropped = "\(*prior.runs[0].tests.dropped | "")"

			// A failure that named no test cannot show which are missing from the next.
			let rewritten = strings.Join([for text in [
				*prior.rewritten | "",
				if index == 0 && (*prior.runs[0].tests.crashed | false) {diff.since.tests.text},
			] if text != "" {text}], ", ")
			let ran = [for what in run let out = do[what].out if out != _|_ {name: what, out}]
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
								if rewritten != "" {"rewritten": rewritten}
								runs: [for r in ran {(_Kept & {#name: r.name, #result: r, #dropped: dropped}).out}]
								if last {files: (_Noted & {#diff: diff}).out}
								if controlled if do[trial].out != _|_ {"control": control}
							}
						}
						if opens {cycles: ended}
						if aside != "" {asides: list.Concat([#vars.asides, ["\(stage.name): \(aside)"]])}
						between: #vars.asked.more
						proved:  stage.name
						stat:    diff.stat
						note:    ""
					}
					say: [
						"\(stage.name): " + strings.Join([for r in ran {
							"the \(*_commandName[r.name] | r.name) \(r.ending)"
						}], ", and "),
						for r in ran if r.tests.red_list != "" {
							"failing, and to be made to pass: " +
							regexp.ReplaceAll("^(.{90}).+", r.tests.red.text, "$1…")
						},
						for line in litter.lines {line},
					]
				},
			]
		}
	}
}
