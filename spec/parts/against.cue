package parts

import (
	"list"
	"strings"
)

// What the tests of one of a stage's commands are compared with.
_Against: {
	#line: string

	#lines:   _ // of all the stage's commands
	#stages:  _
	#index:   int
	#diff:    _
	#tests:   _
	#retired: _

	#prior: _ // the proof of this stage that this one replaces, or {}

	#given: _ // job, settings and vars

	let job = #given.job
	let fixtures = #given.settings.proof.fixtures
	let want = #stages[#index].want
	let earlier = [for i, s in #stages if i < #index {wants: s.want, #given.vars.evidence[s.name]}]
	let reds = [for proof in earlier if proof.wants == "fail" {proof}]
	let own = *#diff.round.sets.tests | #diff.sets.tests
	let written = [for file in own.paths if file !~ fixtures {file}]
	let old = [for file in written if !list.Contains(own.added, file) {file}]
	let gone = {for set in [#diff.sets.tests, own] for file in *set.deleted | [] {(file): true}}
	out: {
		base:   #diff.base
		"want": want
		if #diff.round != _|_ {floor: #diff.round.floor}
		if want == "fail" {
			suite: job.oracle
			tests: #tests
			red: list: *#prior.runs[0].tests.red_list | ""
		}
		if want == "pass" {
			tolerate: job.tolerant
			retire: [for r in #retired for name in r.names {name}]
			named: list.Contains([
				for proof in earlier for r in proof.runs if r.command == #line {*r.tests.named | false},
			], true)
			if list.Contains(#lines, job.oracle) {suite: job.oracle}
			if #index == len(#stages)-1 && (#line == job.oracle || #line == job.own_oracle) {
				whole: true
				deleted: [for file, _ in gone if file !~ fixtures {file}]
			}

			// A proof that was restored from a record has no runs, and so no names.
			for i, proof in reds if i == len(reds)-1 {
				red: {
					tree:    proof.tree
					prove:   #line == (*proof.runs[0].command | job.check)
					list:    *proof.runs[0].tests.red_list | ""
					crashed: *proof.runs[0].tests.crashed | true
					changed: written
					edited:  len(old) > 0
				}
			}
		}
	}
}

// What vars.evidence keeps of a command's result.
_Kept: {
	#name:   string
	#result: _

	// What earlier proofs of the stage have dropped.
	#dropped: string
	let all = #result.tests
	out: {
		name:    #name
		command: #result.command
		exit:    #result.exit
		log:     #result.log
		for key in ["borrowed", "by_setup"] if #result[key] != _|_ {(key): #result[key]}
		tests: {
			named:    all.named || all.red.count > 0
			passed:   all.passed
			base:     all.base
			crashed:  all.crashed
			unasked:  all.unasked
			set:      all.set
			red_list: all.red_list
			gained:   all.gained
			dropped: strings.Join([for text in [#dropped, all.dropped.text] if text != "" {text}], ", ")
			for kind in ["red", "retired", "tolerated", "flaky", "dormant", "unrun"] {(kind): all[kind].text}
		}
	}
}
