package parts

import "list"

// The events that claim the stage at an index, and the earlier ones that can be claimed again.
Claims: {
	#claims: {mode: string, stages: _, index: int, expect: string, relax: #Relax}
	for j in list.Range(#claims.index, -1, -1) let claimed = #claims.stages[j] let own = j == #claims.index
	if own || claimed.again {
		(claimed.name): {
			if !own {doc: "Proves \(claimed.name) anew."}
			let claim = _Claim & {
				#stages: #claims.stages
				#index:  j
				#relax:  #claims.relax
				#expect: #claims.expect
				#state:  "\(#claims.mode).\(claimed.name).\([if own {"check"}, "recheck"][0])"
				#data:   data
			}
			data: claim.schema
			next: claim.branches
		}
	}
}

// The events of the last stage, for a state or gate that comes after it in every mode.
Reclaims: {
	#reclaims: {modes: _, mode: string, expect: string, relax: #Relax}
	_stages: [
		for name, m in #reclaims.modes let last = len(m.stages) - 1
		for i in list.Range(last, -1, -1) let s = m.stages[i] if s.again || i == last {
			{mode: name, event: s.name, index: i, state: [if i < last {"recheck"}, "check"][0]}
		},
	]
	for event, _ in {for s in _stages {(s.event): true}} let stages = [for s in _stages if s.event == event {s}] {
		(event): {
			doc: "Proves \(event) anew."
			when: list.Contains([for s in stages {s.mode}], #reclaims.mode)
			let claims = [for i, s in stages {
				_Claim & {
					#stages: #reclaims.modes[s.mode].stages
					#index:  s.index
					#relax:  #reclaims.relax
					#expect: #reclaims.expect
					#state:  "\(s.mode).\(event).\(s.state)"
					#data:   data
					if i < len(stages)-1 {#when: #reclaims.mode == s.mode}
				}
			}]
			data: {for claim in claims {claim.schema}}
			next: [for claim in claims for branch in claim.branches {branch}]
		}
	}
}

// What one claim takes, and where it leads.
_Claim: {
	#stages: _
	#index:  int
	#relax:  _
	#expect: string
	#state:  string
	#data:   _
	#when?:  _

	let fails = #stages[#index].want == "fail"
	let rules = (_Relaxing & {stages: #stages, index: #index, relax: #relax}).out
	let used = {aside: #data.aside, more: #data.more, retire: len(#data.retire) > 0}
	let mine = *#when | true
	let claimed = {
		retiring: {names: #data.retire, reason: *#data.reason | ""}
		if fails {expect: #data.expect}
		if len(#relax) > 0 {asked: {aside: *#data.aside | false, more: *#data.more | false}}
	}
	schema: {
		// Globs of tests that passed at the base, and are meant to go.
		retire: [...=~"\\S"]
		// Why they go.
		reason?: =~"\\S"
		if len(retire) > 0 {reason!: _}
		if fails {expect: =~"\\S" | *"\(#expect)"}
		for key, _ in rules if key != "retire" {(key): *false | bool}
	}
	branches: [
		for key, rule in rules if rule == "forbid" {
			{when: mine && used[key], deny: "this project's policy forbids \(key)="}
		},
		for key, rule in rules if rule == "gate" {
			{when: mine && used[key], to: "\(#state).asking", set: claimed}
		},
		{
			if #when != _|_ {when: #when}
			to:  #state
			set: claimed
		},
	]
}
