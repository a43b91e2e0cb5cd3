package parts

import (
	"list"
	"strings"
)

// What a worker may add to a claim, and on what terms. Without an entry, aside and more are not offered.
#Relax: {
	// Proves a stage without the production changes that are there already.
	aside?: #Terms
	// Ends a cycle, and waits for the failure that begins another.
	more?: #Terms
	// Lets tests go that passed before.
	retire?: #Terms
}

// With "gate", a person must approve each use.
#Terms: "allow" | "gate" | "forbid"

// The entries of relax that apply to the stage at an index.
_Relaxing: {
	stages: _
	index:  int
	relax:  _
	let last = index == len(stages)-1
	let applies = {
		aside:  !last && !list.Contains(stages[index].differ, "source")
		more:   last && index == 1 && stages[0].again && stages[0].want == "fail"
		retire: true
	}
	out: {for key, terms in relax if applies[key] {(key): terms}}
}

// The gate in front of a claim that relaxes something on those terms.
_Asking: {
	#stage: string
	#state: string
	#back:  string
	#vars:  _
	out: {
		gate: {
			ask: [
				"May the worker claim \(#stage) like this?",
				if #vars.asked.aside {"With the production changes that it has already made set aside."},
				if #vars.asked.more {"With another cycle to follow, in which the tests may change."},
				if len(#vars.retiring.names) > 0 {
					let names = strings.Join(#vars.retiring.names, ", ")
					strings.Replace("Retiring \(names): \(#vars.retiring.reason)", "\n", "\\n", -1)
				},
			]
			reject: {
				data: reason: *"no reason was given" | string
				next: [{to: #back, set: note: "That claim of \(#stage) was rejected: \(data.reason)"}]
			}
		}
		next: #state
	}
}
