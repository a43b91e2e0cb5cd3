package lifecycle

import "strings"

// The original auto keeps its runs in files. They cannot be carried on here, and they are never changed.

_originalRuns: {effect: "file.json", with: {
	dir:      vars.root
	patterns: settings.original_runs
	having: ["run_id", "exit_predicate_result"]
	unless: loop_phase: "done"
	select: {id: "run_id", intent: "goal_intent"}
}}

states: noticing: {
	doc: "Only runs of the original are in flight."
	let ids = [for f in vars.originals {f.values.id}]
	let single = {situation: "in-flight", headline: "\(ids[0]), a run of the original auto, is in flight.", runs: ids}
	next: [
		{when: len(ids) > 1, to: "doubting", set: {
			situation: "ambiguous-runs"
			headline:  "Runs of the original auto are in flight: \(strings.Join(ids, ", "))."
			runs:      ids
			ambiguity: {
				kind:     "choice"
				question: "Which run should continue?"
				options: [for f in vars.originals let v = f.values {
					{label: v.id, run_id: v.id, description: [if v.intent != "" {v.intent}, v.id][0]}
				}]
			}
		}},
		{when: input.detect, to: "stating", set: single},
		{to: "deferring", set: {single, chosen: ids[0]}},
	]
}

states: deferring: {
	let file = [for f in vars.originals if f.values.id == vars.chosen {f.path}][0]
	let id = [if strings.ContainsAny(vars.chosen, " '\"") {(_quoted & {#text: vars.chosen}).text}, vars.chosen][0]
	next: [{
		to: "routed"
		say: [
			"\(vars.chosen) is a live run of the original auto, so nothing was started.",
			"Go on with it there: `/auto-resume continue \(id)`.",
			"To do its plan here instead, end it with `/auto-resume abort \(id)` or remove \(file), and start again.",
		]
		set: outcome: {action: "original", run_id: vars.chosen, command: "/auto-resume continue \(id)"}
	}]
}
