package lifecycle

import (
	"list"
	paths "path"
	"regexp"
	"strings"
)

states: handing_over: {
	let line = "\(settings.planner) \(vars.request)"
	next: [{to: "routed", say: "Run `\(line)` and end the turn.", set: {
		if vars.headline == "" {headline: "There is a request to plan."}
		outcome: {action: "plan", command: line}
	}}]
}

states: continuing: {
	let phase = do.look.out.runs[0].phase
	do: {
		look: {effect: "run.query", with: {ids: [vars.chosen], brief: true}}
		// With no event, a step finishes what was interrupted.
		mend: {effect: "run.step", when: phase == "interrupted", with: id: vars.chosen}
		step: {
			effect: "run.step"
			when:   (*mend.out.phase | phase) == "waiting"
			with: {id: vars.chosen, event: "continue"}
		}
	}
	fail: "failing"

	let status = "machine status \(vars.chosen)"
	let approve = "machine approve \(vars.chosen)"
	next: [
		_refusal & {when: phase == "final", #why: "\(vars.chosen) has ended: see `machine return \(vars.chosen)`"},
		_refusal & {when: do.step.out.refusal != _|_, #why: do.step.out.refusal},
		{
			when: phase == "gate"
			to:   "routed"
			say:  "\(vars.chosen) waits for a person: `\(approve)`."
			set: outcome: {action: "approve", run_id: vars.chosen, command: approve}
		},
		{
			to: "routed"
			say: [vars.headline, "Continue \(vars.chosen): `\(status)`."]
			set: outcome: {action: "continue", run_id: vars.chosen, command: status}
		},
	]
}

states: starting: {
	let names = _runNames & {#slug: (_slug & {#path: vars.plans[0]}).text}
	do: {
		taken: {effect: "run.query", with: {ids: names.all, brief: true}}
		child: {effect: "run.start", with: {
			lifecycle: "auto-run"
			id: (names & {#taken: taken.out.runs}).free
			dir: vars.root
			args: {vars.options, plan: vars.plans[0]}
			may_refuse: true
		}}
	}
	fail: "failing"

	let begun = do.child.out
	let status = "machine status \(begun.id)"
	next: [
		{when: (*begun.invalid | false) && !vars.asked, invalid: begun.refusal},
		_refusal & {when: begun.id == "", #why: begun.refusal},
		{
			to: "routed"
			say: [vars.headline, "Started \(begun.id): `\(status)`."]
			set: outcome: {action: "start", run_id: begun.id, command: status}
		},
	]
}

states: failing: next: [_refusal & {#why: "\(*run.error | ""); put that right and run `machine start auto` again"}]

// A file's stem, fit for a run's id, a folder and a branch.
_slug: {
	#path: string
	let base = paths.Base(#path, "unix")
	let plain = regexp.ReplaceAll("[^A-Za-z0-9_]+", strings.TrimSuffix(base, paths.Ext(base, "unix")), "-")
	let cut = strings.Trim(regexp.Find("^.{0,64}", strings.TrimLeft(plain, "-_")), "-")
	text: [if cut != "" {cut}, "plan"][0]
}

// The ids that a plan's run may take, best first.
_runNames: {
	#slug: string
	#taken: [...]
	let day = "\(#slug)-\(strings.SliceRunes(run.now, 0, 10))"
	all: [day, "\(day)-\(strings.Replace(strings.SliceRunes(run.now, 11, 19), ":", "", -1))", "\(day)-\(run.id)"]
	free: [for id in all if !list.Contains([for r in #taken {r.id}], id) {id}][0]
}
