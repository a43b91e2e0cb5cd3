package roi

import (
	"list"
	"strconv"
	"strings"
)

_generate: _storePlans & {
	doc: "Add plans."
	data: {
		#Addressed
		plans!: [#Plan, ...#Plan]
	}
	#plans: [for i, p in data.plans {
		for k, v in p {(k): v}
		if p.id == _|_ {id: "p\(_lastPlanNumber+i+1)"}
		revision: 1
		status:   "planned"
	}]
	#oriented: true
	#faults: [for p in #plans if vars.plans[p.id] != _|_ {"plan \(p.id) exists; change it with plan_revise"}]
	#report: "plans_generated: \(len(#plans))\nplan_ids: \(strings.Join([for p in #plans {p.id}], ", "))"
}

_lastPlanNumber: list.Max([
	0,
	for id, _ in vars.plans if id =~ "^p[0-9]+$" {strconv.Atoi(strings.TrimPrefix(id, "p"))},
])

_revise: _storePlans & {
	doc: "Change, orient or supersede a plan. This cancels the live run."
	data: {
		#Addressed
		plan_id!:       string
		plan_revision?: int
		name?:          #Text
		scope?:         string
		actions?: [...#Text]
		verification_targets?: [...#Text]
		dependencies?: [...string]
		inputs?: [...string]
		source_contract_refs?: [...#Text]
		requires_source_contract_check?: bool
		wave?:                           int
		status?:                         "planned" | "superseded"
		planning_orientation?:           #Orientation
		// Why the stored orientation holds on the tree as it is now.
		reaffirm?: #Text
	}
	let old = vars.plans[data.plan_id]
	let known = old != _|_
	let given = {for k, v in data if k !~ "^(mission_id|plan_id|plan_revision|reaffirm)$" {(k): v}}
	let structural = [for k, _ in given if k !~ "^(wave|status|planning_orientation)$" {k}]
	let reoriented = data.planning_orientation != _|_

	// Leaving a target to another plan that has it lowers no bar, so the old orientation may be vouched for.
	let narrowed = [
		if known && data.reaffirm != _|_ && structural == ["verification_targets"]
		let kept = list.Concat([data.verification_targets, (_sharedTargets & {#id: old.id}).out]) {
			len([for t in old.verification_targets if !list.Contains(kept, t) {t}]) == 0
		},
		false,
	][0]
	#plans: [if known {
		for k, v in old if k != "revision" && given[k] == _|_ {(k): v}
		for k, v in given {(k): v}
		revision: old.revision + 1
	}]
	#oriented: reoriented || data.reaffirm != _|_
	#faults: [
		if !known {
			"there is no plan \(data.plan_id); the plans are: \(strings.Join([for p in vars.plans {p.id}], ", "))"
		},
		if known if (*data.plan_revision | old.revision) != old.revision {
			"revision \(data.plan_revision) of \(old.id) is stale: it is at \(old.revision)"
		},
		if len(given) == 0 && !#oriented {"name a field to change, or give planning_orientation"},
		if len(structural) > 0 && !reoriented && !narrowed {
			"a change of \(strings.Join(structural, ", ")) needs a new planning_orientation with it"
		},
		for p in #plans if #oriented && p.planning_orientation == _|_ {
			"\(p.id) has no orientation to reaffirm; give planning_orientation"
		},
	]
	#report: "plan_revisions: \(old.id)@\(old.revision+1)\nfix_type: structural"
}

// A handler that checks whole plans against the tree and stores them.
_storePlans: {
	#plans: _

	// Whether their planning orientation is being vouched for now.
	#oriented: bool

	// What the event has found wrong already, and what it says if nothing is.
	#faults: _
	#report: string

	// The mission's plans as they would be, and those to be checked.
	let revised = {for p in #plans if p.revision > 1 {(p.id): p}}
	let all = [for id, p in vars.plans {*revised[id] | p}, for p in #plans if p.revision == 1 {p}]
	let vouched = [if #oriented for p in #plans if p.planning_orientation != _|_ {p}]
	let targets = (_union & {#of: [for p in vouched {p.verification_targets}]}).out
	do: {
		order: {
			effect: "graph.order"
			with: nodes: [for p in all {id: p.id, needs: p.dependencies, rank: p.wave}]
		}
		sources: {
			let cited = [for p in vouched for s in p.planning_orientation.owner_seams {s.evidence_sources}]
			effect: "file.stat"
			with: {dir: vars.root, paths: (_union & {#of: cited}).out}
		}
		syntax: {effect: "shell.programs", with: lines: targets}
		lookup: {
			// Only plain words are looked up, so they need no quotes.
			let programs = [for t in targets if t =~ "^[\\pL_][\\w.+-]*(\\s|$)" {strings.Fields(t)[0]}]
			let script = "for p in \(strings.Join(programs, " ")); do command -v $p >/dev/null || echo $p; done"
			effect: "exec"
			with: {argv: list.Concat([settings.runner, [script]]), dir: vars.root, timeout: settings.target_timeout}
		}
		tree: _look
	}
	next: [
		{when: len(#faults) > 0, deny: #faults},
		{when: do.order.out.problem != "", deny: "fix the plans' ids and dependencies: \(do.order.out.problem)"},
		{
			when: len(deny) > 0
			deny: [for p in vouched for flaw in (_orientationFlaws & {#plan: p}).out {"\(p.id): \(flaw)"}]
		},
		{
			let missing = strings.Join(do.sources.out.missing, ", ")
			when: missing != ""
			deny: "evidence_sources are paths that you read, and the checkout lacks \(missing)"
		},
		{
			when: do.syntax.out.problem != ""
			deny: "a verification target must be a shell line: \(do.syntax.out.problem)"
		},
		{
			let barred = strings.Join([for t in targets if t !~ settings.allowed_targets {t}], "; ")
			when: barred != ""
			deny: "this project's targets must match \(settings.allowed_targets), unlike: \(barred)"
		},
		{
			when: do.lookup.out.exit != 0
			deny: ["the runner of targets exits \(do.lookup.out.exit); repair it and try again", do.lookup.out.stderr]
		},
		{
			let unfound = strings.Join(strings.Fields(do.lookup.out.stdout), ", ")
			when: unfound != ""
			deny: "verification_targets must be commands, and there is no program \(unfound)"
		},
		_refuseUnreadable & {#seen: do.tree.out},
		{
			let superseded = [for p in all if p.status == "superseded" {p.id}]
			to: "planned"
			set: [
				for change in (_settle & {#seen: do.tree.out}).out {change},
				for p in #plans
				let orientation = [
					if p.planning_orientation == _|_ {"none"},
					if #oriented {"current"},
					if !_open && len(do.tree.out.paths) > 0 {"stale"},
					if !#oriented {vars.progress[p.id].orientation},
				][0]
				for change in (_store & {#plan: p, #orientation: orientation}).out {change},
				for change in _endLiveRun {change},
				{path: ["order"], value: [for id in do.order.out.order if !list.Contains(superseded, id) {id}]},
				{path: ["warnings"], value: []},
			]
			say: [#report, if vars.run_status == "live" {"cancelled_run_id: \(_runID)"}]
		},
	]
}

// The changes that store one revision of a plan.
_store: {
	#plan:        _
	#orientation: string
	out: [
		{path: ["plans", #plan.id], value: #plan},
		{path: ["progress", #plan.id], value: {
			name:        #plan.name
			revision:    #plan.revision
			orientation: #orientation
			proof: [
				if #plan.status == "superseded" {"superseded"},
				if #plan.revision > 1 if vars.progress[#plan.id].trust != "" {"stale_plan_revision"},
				"no_roi_go_verification",
			][0]
			trust: ""
		}},
		if #plan.revision == 1 {path: ["work", #plan.id], value: {paths: [], clean: true, stat: ""}},
	]
}
