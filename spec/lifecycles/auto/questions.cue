package lifecycle

import (
	"list"
	"strings"
)

states: asking: {
	may_stop: true
	instruct: [vars.headline, "Ask the user, with no other narration: \(vars.ambiguity.question)"]
	on: answer: {
		doc: "The user's words, or the path of a plan."
		data: text!: string & =~"\\S"
		let words = strings.TrimSpace(data.text)
		do: stat: {effect: "file.stat", with: {dir: vars.root, paths: [words, strings.TrimPrefix(words, "@")]}}
		let named = [for f in do.stat.out.files if f.kind == "file" && f.path =~ _document {f.path}]
		next: [
			{when: len(named) > 0, to: "starting", set: {_answered, plans: [named[0]]}},
			{to: "handing_over", set: {_answered, request: words}},
		]
	}
}

states: choosing: _choice & {on: answer: {
	data: _
	next: [
		_unoffered & {#option: data.option},
		{when: !list.Contains(vars.runs, data.option), to: "searching", set: {_answered, fresh: true, runs: []}},
		{when: len(vars.originals) > 0, to: "deferring", set: {_answered, chosen: data.option}},
		{to: "continuing", set: {_answered, chosen: data.option}},
	]
}}

_answered: {asked: true, ambiguity: null}

// A state that puts vars.ambiguity to the user. The first branch of its answer is _unoffered.
_choice: {
	let options = vars.ambiguity.options
	may_stop: true
	instruct: [
		vars.headline,
		"Ask the user, with no other narration: \(vars.ambiguity.question)",
		for i in list.Range(0, list.Min([len(options), 8]), 1) {"  \(options[i].label): \(options[i].description)"},
		if len(options) > 8 {"  and \(len(options)-8) more: `machine status \(run.id) --json`"},
	]
	on: answer: {
		doc: "The label of the option that the user chose."
		data: option!: string
	}
}

_unoffered: {
	#option: string
	let labels = [for o in vars.ambiguity.options {o.label}]
	let shown = [for label in list.Take(labels, 8) {label}, if len(labels) > 8 {"…"}]
	when:    !list.Contains(labels, #option)
	invalid: "\"\(#option)\" was not offered: answer with \(strings.Join(shown, ", "))"
}
