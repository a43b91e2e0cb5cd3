package lifecycle

import (
	"list"
	"strings"
)

states: arriving: {
	doc: "Finds the checkout, and the earlier routers."
	do: {
		repo: effect: "git.checkout"
		routers: {effect: "run.query", when: !input.detect, with: {lifecycles: [name], finished: false, brief: true}}
	}
	fail: "undetected"
	let place = do.repo.out
	let found = {
		root: [if place.root != "" {place.root}, run.dir][0]
		main:   place.main
		head:   place.head
		branch: place.branch
		earlier: [
			if !input.detect for r in do.routers.out.runs if r.phase == "waiting" || r.phase == "interrupted" {
				{id: r.id, resume: r.state =~ _underWay}
			},
		]
	}
	next: [
		{when: strings.TrimSpace(input.args) != "", to: "parsing", set: found},
		{to: "tidying", set: found},
	]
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
		{when: len(vars.plans) > 0, to: "surveying"},
		{to: "detecting"},
	]
}

states: passing: next: [{
	to:  "tidying"
	say: "Left \(vars.earlier[0].id) alone: \(*run.error | "")"
	set: earlier: list.Drop(vars.earlier, 1)
}]
