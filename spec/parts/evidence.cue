package parts

import (
	"list"
	"strings"
)

// The states of every mode in settings.modes. Each stage has three:
//
//	MODE.STAGE          waits for the event STAGE
//	MODE.STAGE.check    compares the files and runs the commands; a refusal goes back
//	MODE.STAGE.proved   is entered only with a proof in vars.evidence
//
// A stage that can be claimed again has MODE.STAGE.recheck too; a refusal there goes to the next.
// Enter at "proving". "reworking" leads back to the mode's last stage.
//
// Each has #mode (a name) and #stage (a verify.#Stage). Add events or effects by a pattern:
//
//	states: [=~"\\.proved$"]: {#stage: _, do: record: {effect: "file.append", with: {...}}}
Evidence: _Checks & {
	#job:      #Job
	#settings: _
	#vars:     _
	#evidence: {
		// run.now.
		now: string
		// Text for the start and the end of every stage's instruction.
		lead:  *"" | string
		trail: *"" | string
		// By stage: what to ask of the worker in place of the stage's own instruction.
		todo: [string]: string
		// If given, a step prints a short instruction in place of the whole, which starts with these lines.
		brief?: [...string]
		// What a worker may add to a claim, and how it can change its job.
		relax: #Relax
		cures: #Cures
		// What a worker can do if the task needs a file outside the surface.
		outside: *"" | string
		// Globs that the worker may not read.
		no_read: [...string]
		// Whether "proving" passes over the stages that vars.evidence holds, all but the last.
		resume: *false | bool
		// Whether the worktree came with work in it. Stages before the last are then proved without it.
		inherited: *false | bool
		// Whether the oracle is the project's. Every mode then ends with it, and with #job.own_oracle.
		project: *false | bool
		// Whether to have the state "reworking".
		rework: *true | bool
		// Where the last stage leads.
		done: string
	}

	proving: {
		doc: "Picks the stage to start at."
		let branches = [
			for mode, m in #settings.modes for i, s in m.stages if i == 0 || #evidence.resume {
				let due = !#evidence.resume || i == len(m.stages)-1 || #vars.evidence[s.name] == _|_
				when: #job.mode == mode && due
				to:   "\(mode).\(s.name)"
			},
		]
		next: (_oneOf & {#branches: branches}).out
	}

	if #evidence.rework {
		reworking: {
			doc: "Goes back to the mode's last stage."
			let branches = [
				for mode, m in #settings.modes {
					when: #job.mode == mode
					to:   "\(mode).\(m.stages[len(m.stages)-1].name)"
				},
			]
			next: (_oneOf & {#branches: branches}).out
		}
	}

	for mode, m in #settings.modes for i, s in m.stages {
		"\(mode).\(s.name)": {
			#mode:  mode
			#stage: s

			let redo = [for j, earlier in m.stages if j < i && earlier.again {earlier.name}]
			let source = [for glob in #job.surface if !list.Contains(#job.tests, glob) {glob}]
			let open = [for class in s.differ if !list.Contains(s.frozen, class) {class}]
			let mixed = list.Concat([
				#job.manifests, #job.configs, #vars.mixed_programs,
				for _, language in #settings.proof.inline {language.files},
			])
			let first = m.stages[0]
			let terms = (_Relaxing & {stages: m.stages, index: i, relax: #evidence.relax}).out
			let todo = [
				if #vars.between {
					"Write the next failing test and step `\(first.name)`, or step `\(s.name)` to finish."
				},
				*#evidence.todo[s.name] | s.instruct,
			][0]
			let work = [
				todo,
				"Work in \(#job.worktree)",
				if len(s.differ) > 0 && len(source) > 0 {"Surface: \(strings.Join(source, " "))"},
			]
			if #evidence.brief != _|_ {
				let note = [if #vars.note != "" {#vars.note}]
				brief: list.Concat([note, #evidence.brief, work, ["Check: \(#job.check)"]])
			}
			instruct: [
				if #vars.note != "" {#vars.note},
				if #evidence.lead != "" {#evidence.lead},
				for line in work {line},
				if list.Contains(open, "tests") && len(#job.tests) > 0 {"Tests: \(strings.Join(#job.tests, " "))"},
				"Check: \(#job.check)",
				if s.want == "fail" && #job.expect == "" {
					"Then step `\(s.name)`. Unless a test fails by name, add expect= and text that the output holds."
				},
				if s.want == "fail" && #job.expect != "" {
					"Then step `\(s.name)`. The failing output must hold: \(#job.expect)"
				},
				if s.want == "pass" && !#vars.between {"Then step `\(s.name)`."},
				if (*terms.more | "forbid") != "forbid" {"With more=true, another cycle follows."},
				for class in s.frozen for name in redo if !#vars.between {
					"The \(_className[class]) are frozen; to change them, step `\(name)` again."
				},
				#evidence.trail,
			]
			scope: {
				dir: #job.worktree
				// A stage that can be claimed again keeps its files open.
				write: list.Concat([
					if list.Contains(open, "source") {source},
					if list.Contains(open, "tests") || len(redo) > 0 {list.Concat([#job.tests, #vars.scripts])},
					if list.Contains(open, "tests") && !list.Contains(open, "source") {mixed},
				])
				no_read: #evidence.no_read
			}
			on: Claims & {
				#claims: {"mode": mode, stages: m.stages, index: i, expect: #job.expect, relax: #evidence.relax}
			}
		}
	}

	for mode, m in #settings.modes for i, s in m.stages {
		"\(mode).\(s.name).proved": {
			#mode:  mode
			#stage: s

			let terms = (_Relaxing & {stages: m.stages, index: i, relax: #evidence.relax}).out

			// A list, so that a spec can add to the branch.
			next: [
				for key, _ in terms if key == "more" {when: #vars.between, to: "\(mode).\(s.name)"},
				{to: *"\(mode).\(m.stages[i+1].name)" | #evidence.done},
			]
		}
	}
}

// Takes the condition off the last of some branches, one of which always holds.
_oneOf: {
	#branches: _
	out: [
		for i, branch in #branches {
			if i < len(#branches)-1 {when: branch.when}
			to: branch.to
		},
	]
}
