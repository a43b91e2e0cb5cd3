package lifecycle

import "list"

// Each rival plan goes through the plan loop in turn, as vars.plan. Then one is picked.

// What follows it is a rival's id and ".md".
_rivalFolder: "\(settings.rivals.plans)/\(run.id)/"

// The set that begins the plan loop for a rival.
_drafting: {
	#id: string
	set: {rival: #id, plan: "\(_rivalFolder)\(#id).md", step: "plan", reviews: 0, gaps_open: null}
}

states: picking: {
	instruct: [
		"Judge the rival plans for \(vars.source) on their merits, and step decide decision=advance winner=ID.",
		for id in vars.rival_plans {"  \(id): \(_rivalFolder)\(id).md"},
		for line in _howToDecide.lines {line},
	]
	on: decide: _decide & {
		data: _
		let file = "\(_rivalFolder)\(data.winner).md"
		do: stat: {effect: "file.stat", with: {dir: vars.root, paths: [file]}}
		let won = do.stat.out.files[0]
		let more = _emitted & {#data: data, #prefix: "plan", #taken: vars.rival_plans}
		next: [
			_exit & {#data: data},
			_breach & {#data: data},
			_noWinner & {#data: data, #of: vars.rival_plans},
			{when: data.decision == "iterate", to: "planning", set: {
				more.set
				(_drafting & {#id: more.ids[0]}).set
				rival_plans: list.Concat([vars.rival_plans, more.ids])
			}},
			{when: won.kind != "file" || won.blank, deny: "\(file) \(_flaw[won.kind]): restore it, or pick another"},
			{to: "entering", set: {_clock, (_nextGate & {#among: ["work"]}).set, plan: file, rival: ""}},
		]
	}
	on: pause: _pause & {#to: "pick_paused"}
}
