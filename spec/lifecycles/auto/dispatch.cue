package lifecycle

import (
	"list"
	paths "path"
	"regexp"
	"strings"
)

states: asking: {
	may_stop: true
	instruct: "\(vars.headline)\nAsk the user, with no other narration: \(vars.ambiguity.question)"
	on: answer: {
		doc: "The user's words, or the path of a plan."
		data: text!: string & =~"\\S"
		let words = strings.TrimSpace(data.text)
		do: file: {effect: "file.stat", with: {dir: vars.root, "paths": [words]}}
		next: [
			{when: do.file.out.files[0].kind == "file" && words =~ _document, to: "starting", set: {_answered, plans: [words]}},
			{to: "handing_over", set: {_answered, request: words}},
		]
	}
}

_answered: {asked: true, ambiguity: null}

// A state that puts vars.ambiguity to the user. The first branch of its answer is _unoffered.
_choice: {
	let options = vars.ambiguity.options
	may_stop: true
	instruct: strings.Join([
		vars.headline,
		"Ask the user, with no other narration: \(vars.ambiguity.question)",
		for i in list.Range(0, list.Min([len(options), 8]), 1) {"  \(options[i].label): \(options[i].description)"},
		if len(options) > 8 {"  and \(len(options)-8) more: `machine status \(run.id) --json`"},
	], "\n")
	on: answer: {
		doc: "The label of the option that the user chose."
		data: option!: string
	}
}

_unoffered: {
	#option: string
	let labels = [for o in vars.ambiguity.options {o.label}]
	when:    !list.Contains(labels, #option)
	invalid: "\"\(#option)\" was not offered: answer with \(strings.Join(list.Take(labels, 8), ", "))\([if len(labels) > 8 {", …"}, ""][0])"
}

states: choosing: _choice & {on: answer: {
	data: _
	next: [
		_unoffered & {#option: data.option},
		{when: !list.Contains(vars.runs, data.option), to: "searching", set: {_answered, fresh: true, runs: []}},
		{to: "continuing", set: {_answered, chosen: data.option}},
	]
}}

states: continuing: {
	do: {
		// With no event, a step finishes what was interrupted.
		look: {effect: "run.query", with: {ids: [vars.chosen], brief: true}}
		mend: {effect: "run.step", when: phase == "interrupted", with: id: vars.chosen}
		step: {effect: "run.step", when: (*mend.out.phase | phase) == "waiting", with: {id: vars.chosen, event: "continue"}}
	}
	fail: "failing"
	let phase = do.look.out.runs[0].phase
	let status = "machine status \(vars.chosen)"
	let approve = "machine approve \(vars.chosen)"
	next: [
		_refusal & {when: do.step.out.refusal != _|_, #why: do.step.out.refusal},
		{
			when: phase == "gate"
			to:   "routed"
			say:  "\(vars.chosen) waits for a person: `\(approve)`."
			set: outcome: {action: "approve", run_id: vars.chosen, command: approve}
		},
		{to: "routed", say: "\(vars.headline)\nContinue \(vars.chosen): `\(status)`.", set: outcome: {action: "continue", run_id: vars.chosen, command: status}},
	]
}

states: starting: {
	let names = _runNames & {#slug: (_slug & {#path: vars.plans[0]}).text}
	do: {
		taken: {effect: "run.query", with: {ids: names.all, brief: true}}
		child: {effect: "run.start", with: {
			lifecycle: "auto-run"
			id: (names & {#taken: taken.out.runs}).free
			dir: vars.root
			args: {vars.options, plan: vars.plans[0]}
			may_refuse: true
		}}
	}
	fail: "failing"
	let begun = do.child.out
	let status = "machine status \(begun.id)"
	next: [
		{when: (*begun.invalid | false) && !vars.asked, invalid: begun.refusal},
		_refusal & {when: begun.refusal != _|_, #why: begun.refusal},
		{to: "routed", say: "\(vars.headline)\nStarted \(begun.id): `\(status)`.", set: outcome: {action: "start", run_id: begun.id, command: status}},
	]
}

states: failing: next: [_refusal & {#why: "\(*run.error | ""); put that right and run `machine start auto` again"}]

// A file's stem, fit for a run's id, a folder and a branch.
_slug: {
	#path: string
	let base = paths.Base(#path, "unix")
	let plain = regexp.ReplaceAll("[^A-Za-z0-9_]+", strings.TrimSuffix(base, paths.Ext(base, "unix")), "-")
	let cut = strings.Trim(regexp.Find("^.{0,64}", strings.TrimLeft(plain, "-_")), "-")
	text: [if cut != "" {cut}, "plan"][0]
}

// The ids that a plan's run may take, best first.
_runNames: {
	#slug: string
	#taken: [...]
	let day = "\(#slug)-\(strings.SliceRunes(run.now, 0, 10))"
	all: [day, "\(day)-\(strings.Replace(strings.SliceRunes(run.now, 11, 19), ":", "", -1))", "\(day)-\(run.id)"]
	free: [for id in all if !list.Contains([for r in #taken {r.id}], id) {id}][0]
}
