package roi

#Text: =~"\\S"
#Texts: [#Text, ...#Text]

_runID:  "run-\(vars.run_number)"
_strict: vars.policy == "strict"

// The plans that need planning orientation, and those that need proof, in the order of work.
_unoriented: [for id in vars.order if vars.progress[id].orientation != "current" {id}]
_owed: [for id in vars.order if vars.progress[id].proof != "proved" {id}]

// The changes that make the plans #ids owe proof, with the reason as a word and as the worker is told it.
_sendBack: {
	#ids:      _
	#proof:    string
	#feedback: string
	out: [
		for id in #ids {path: ["progress", id, "proof"], value: #proof},
		for id in #ids {path: ["work", id, "clean"], value: false},
		{path: ["feedback"], value: #feedback},
	]
}

// The items of several lists, each once.
_union: {
	#of: _
	out: [for item, _ in {for items in #of for item in items {(item): true}} {item}]
}
