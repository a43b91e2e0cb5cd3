package lifecycle

import (
	"list"
	"strings"
)

states: arriving: {
	doc: "Finds the checkout, and the earlier routers."
	do: {
		repo: effect: "git.checkout"
		pin: {effect: "env.read", with: name: "CLAUDE_AUTO_REPO"}
		routers: {effect: "run.query", when: !input.detect, with: {lifecycles: [name], finished: false, brief: true}}
	}
	fail: "undetected"
	let found = {
		(_place & {#of: do.repo.out}).set
		earlier: [
			if !input.detect for r in do.routers.out.runs if r.phase == "waiting" || r.phase == "interrupted" {
				{id: r.id, resume: r.state =~ _underWay}
			},
		]
	}
	next: [
		{when: do.pin.out.value != "", to: "pinning", set: {found, pin: do.pin.out.value}},
		{when: strings.TrimSpace(input.args) != "", to: "parsing", set: found},
		{to: "tidying", set: found},
	]
}

_place: {
	#of: _
	set: {
		root: [if #of.root != "" {#of.root}, run.dir][0]
		main:   #of.main
		head:   #of.head
		branch: #of.branch
	}
}

states: tidying: {
	doc: "Dismisses each earlier router that is unanswered, and completes a fan-out that was interrupted."
	let other = vars.earlier[0]
	let rest = {earlier: list.Drop(vars.earlier, 1)}
	do: step: {
		effect: "run.step"
		when:   len(vars.earlier) > 0
		with: {id: other.id, if !other.resume {event: "dismiss"}}
		then: [
			{
				when: other.resume
				to:   "tidying"
				say:  "Resumed \(other.id), whose fan-out was interrupted: see `machine return \(other.id)`."
				set:  rest
			},
			{to: "tidying", set: rest},
		]
	}
	fail: "passing"
	next: [
		{when: vars.request != "", to: "handing_over"},
		{when: vars.verb != "", to: "steering"},
		{when: vars.chosen != "" && input.detect, to: "stating"},
		{when: vars.chosen != "", to: "continuing"},
		{when: len(vars.plans) > 0, to: "surveying"},
		{to: "detecting"},
	]
}

states: passing: next: [{
	to:  "tidying"
	say: "Left \(vars.earlier[0].id) alone: \(*run.error | "")"
	set: earlier: list.Drop(vars.earlier, 1)
}]
