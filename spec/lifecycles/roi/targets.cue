package roi

import (
	"list"
	"strings"
)

// A state that runs vars.oracles one by one. A failure sends back those of the plans #ids that have the target.
_runTargets: {
	#self:   string
	#done:   string
	#failed: string
	#ids:    _
	let target = vars.oracles.commands[0]
	do: check: {
		effect: "check"
		with: {
			if settings.runner == ["sh", "-c"] {command: target}
			if settings.runner != ["sh", "-c"] {
				let words = list.Concat([settings.runner, [target]])
				command: strings.Join([for word in words {"'\(strings.Replace(word, "'", #"'\''"#, -1))'"}], " ")
			}
			dir:     vars.root
			tree:    vars.oracles.tree
			ignore:  _ignore
			timeout: settings.target_timeout
			patterns: {none: settings.no_tests, some: settings.some_tests}
			settings.proof
		}
	}
	let result = do.check.out
	let littered = {path: ["litter"], value: list.Concat([vars.litter, result.created])}
	next: [
		{
			let faults = [
				if !result.ok {result.ending},
				if result.tests.idle || result.tests.passed == 0 && result.matched.none && !result.matched.some {
					"ran no tests"
				},
				if len(result.modified) > 0 {"changed \(strings.Join(result.modified, ", ")) as it ran"},
			]
			let hit = [for id in #ids if list.Contains(vars.plans[id].verification_targets, target) {id}]
			let why = "`\(target)` \(faults[0]); its output is in \(result.log)"
			when: len(faults) > 0
			to:   #failed
			set: list.Concat([[littered], (_sendBack & {#ids: hit, #proof: "verification_fail", #feedback: why}).out])
			refuse: [
				"the target `\(target)` of \(strings.Join(hit, ", ")) \(faults[0])",
				if list.Contains((_sharedTargets & {#id: hit[0]}).out, target) {
					"another plan has this target too; if it needs that plan's work, take it from \(hit[0]): " +
					"step plan_revise plan_id=\(hit[0]) verification_targets=OTHERS reaffirm=WHY"
				},
				result.output,
			]
		},
		{
			when: len(vars.oracles.commands) > 1
			to:   #self
			set: [littered, {path: ["oracles", "commands"], value: list.Drop(vars.oracles.commands, 1)}]
		},
		{to: #done, set: [littered]},
	]
}

// The targets of the plans #ids, to be run on the tree as it is accounted for.
_oraclesOf: {
	#ids: _
	let targets = _union & {#of: [for id in #ids {vars.plans[id].verification_targets}]}
	out: {commands: targets.out, tree: vars.tree}
}
