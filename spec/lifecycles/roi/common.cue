package roi

import (
	"list"
	"strings"
)

#Text: =~"\\S"
#Texts: [#Text, ...#Text]

_runID:  "run-\(vars.run_number)"
_strict: vars.policy == "strict"

// The plans that need planning orientation, and those that need proof, in the order of work.
_unoriented: [for id in vars.order if vars.progress[id].orientation != "current" {id}]
_owed: [for id in vars.order if vars.progress[id].proof != "proved" {id}]

// The plans of the newest run, and those of them that need proof.
_inRun: [for id in vars.order if !list.Contains(vars.left_out, id) {id}]
_owedInRun: [for id in _inRun if vars.progress[id].proof != "proved" {id}]

// ROI's payloads name their mission.
#Addressed: mission_id?: run.id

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

// A text, cut to #to characters.
_clip: {
	#text: string
	#to:   int
	out: [if len(strings.Runes(#text)) > #to {strings.SliceRunes(#text, 0, #to-1) + "…"}, #text][0]
}

// The first few of some names, and how many more there are.
_few: {
	#of: _
	out: strings.Join([
		for name in list.Take(#of, 5) {(_clip & {#text: name, #to: 40}).out},
		if len(#of) > 5 {"and \(len(#of)-5) more"},
	], ", ")
}

_shapeOf: {for event in ["plan_generate", "plan_revise", "evidence_record"] {
	(event): "`machine status \(run.id) --shape \(event)` shows what it takes."
}}
