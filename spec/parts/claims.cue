package parts

import "list"

// The events that claim the stage at an index, and the earlier ones that can be claimed again.
Claims: {
	#claims: {mode: string, stages: _, index: int, expect: string}
	for j in list.Range(#claims.index, -1, -1) let claimed = #claims.stages[j] let own = j == #claims.index
	if own || claimed.again {
		(claimed.name): {
			if !own {doc: "Proves \(claimed.name) anew."}
			let state = "\(#claims.mode).\(claimed.name).\([if own {"check"}, "recheck"][0])"
			data: _retire
			next: [{to: state, set: retiring: {names: data.retire, reason: *data.reason | ""}}]
			if claimed.want == "fail" {
				data: expect: =~"\\S" | *"\(#claims.expect)"
				next: [{set: expect: data.expect}]
			}
		}
	}
}

// The events of the last stage, for a state or gate that comes after it in every mode.
Reclaims: {
	#reclaims: {modes: _, mode: string, expect: string}
	_stages: [
		for name, m in #reclaims.modes let last = len(m.stages) - 1
		for i in list.Range(last, -1, -1) let s = m.stages[i] if s.again || i == last {
			{mode: name, event: s.name, fails: s.want == "fail", state: [if i < last {"recheck"}, "check"][0]}
		},
	]
	for event, _ in {for s in _stages {(s.event): true}} let stages = [for s in _stages if s.event == event {s}] {
		(event): {
			doc: "Proves \(event) anew."
			when: list.Contains([for s in stages {s.mode}], #reclaims.mode)
			data: {
				_retire
				for s in stages if s.fails {expect: =~"\\S" | *"\(#reclaims.expect)"}
			}
			next: [
				for i, s in stages {
					if i < len(stages)-1 {when: #reclaims.mode == s.mode}
					to: "\(s.mode).\(event).\(s.state)"
					set: retiring: {names: data.retire, reason: *data.reason | ""}
					if s.fails {set: expect: data.expect}
				},
			]
		}
	}
}

_retire: {
	// Globs of tests that passed at the base, and are meant to go.
	retire: [...=~"\\S"]
	// Why they go.
	reason?: =~"\\S"
	if len(retire) > 0 {reason!: _}
}
