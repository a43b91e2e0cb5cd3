package roi

import (
	"list"
	"regexp"
	"strconv"
	"strings"
)

states: outline: {
	let example = """
		planning_orientation:
		  owner_seams: [{id: s1, owner: MODULE, seam: WHERE IT CHANGES, evidence_sources: [PATH]}]
		  proof_obligations: [{id: o1, obligation: WHAT THE TARGETS MUST SHOW}]
		"""
	instruct: strings.Join([
		_briefText,
		for f in vars.findings {"Found: \(f)"},
		for w in vars.warnings {"Warning: \(w)"},
		if len(_unoriented) == 0 {"""
			Split the work into plans, with shell lines as targets that fail until the work is done.
			Pipe YAML like this to `machine step \(run.id) plan_generate --data -`:
			  plans:
			  - name: NAME
			    actions: [STEP]
			    verification_targets: [COMMAND]
			    dependencies: [] # ids, which are p1, p2… in order
			    \(strings.Replace(example, "\n", "\n    ", -1))
			"""},
		if len(_unoriented) > 0 {
			let plan = vars.plans[_unoriented[0]]
			strings.Join([
				"Plans that need planning orientation: \(strings.Join(_unoriented, ", ")).",
				(_planText & {#plan: plan}).out,
				if plan.planning_orientation != _|_ {"If its orientation still holds, step `plan_revise plan_id=\(plan.id) reaffirm=WHY`. If not:"},
				"Pipe YAML like this to `machine step \(run.id) plan_revise --data -`:",
				"  plan_id: \(plan.id)",
				if len(plan.verification_targets) == 0 {"  verification_targets: [COMMAND]"},
				"  \(strings.Replace(example, "\n", "\n  ", -1))",
			], "\n")
		},
		"Read each seam first, and change no code. Make no plan while a question of scope is open.",
	], "\n")
	on: {
		_planning
		research_record: _research
		policy_relax:    _relax
	}
}

// The events of the stages that come before a run.
_planning: {
	plan_normalize:    _normalize
	orientation_check: false
	run_cancel:        false
}

states: planned: next: [
	{when: len(vars.order) == 0 || len(_unoriented) > 0, to: "outline"},
	{when: vars.run_status != "live", to: "run"},
	{to: "choosing"},
]

on: plan_generate: _storePlans & {
	doc: "Add plans."
	data: plans!: [#Plan, ...#Plan]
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

on: plan_revise: _storePlans & {
	doc: "Change, orient or supersede a plan. This cancels the live run."
	data: {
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
	let known = vars.plans[data.plan_id] != _|_
	let old = vars.plans[data.plan_id]
	let given = {for k, v in data if k !~ "^(plan_id|plan_revision|reaffirm)$" {(k): v}}
	let structural = [for k, _ in given if k !~ "^(wave|status|planning_orientation)$" {k}]
	#plans: [if known {
		for k, v in old if k != "revision" if given[k] == _|_ {(k): v}
		given
		revision: old.revision + 1
	}]
	#oriented: data.planning_orientation != _|_ || data.reaffirm != _|_
	#faults: [
		if !known {"there is no plan \(data.plan_id); the plans are: \(strings.Join([for id, _ in vars.plans {id}], ", "))"},
		if known if data.plan_revision != _|_ if data.plan_revision != old.revision {
			"revision \(data.plan_revision) of \(old.id) is stale: it is at \(old.revision)"
		},
		if len(given) == 0 && !#oriented {"name a field to change, or give planning_orientation"},
		if len(structural) > 0 && data.planning_orientation == _|_ {
			"a change of \(strings.Join(structural, ", ")) needs a new planning_orientation with it"
		},
		if known if #oriented && #plans[0].planning_orientation == _|_ {"\(old.id) has no orientation to reaffirm; give planning_orientation"},
	]
	#report: "plan_revisions: \(old.id)@\(old.revision+1)\nfix_type: structural"
}

// Checks whole plans against the tree and stores them.
_storePlans: {
	#plans: _

	// Whether their planning orientation is being vouched for now.
	#oriented: bool
	#faults:   _
	#report:   string

	let vouched = [if #oriented for p in #plans if p.planning_orientation != _|_ {p}]
	let targets = (_union & {#of: [for p in vouched {p.verification_targets}]}).out
	let programs = [for t in targets if t =~ "^[\\pL_][\\w.+-]*(\\s|$)" {regexp.Find("^\\S+", t)}]
	let all = list.Concat([[for id, p in vars.plans {[for q in #plans if q.id == id {q}, p][0]}], [for p in #plans if p.revision == 1 {p}]])
	do: {
		order: {
			effect: "graph.order"
			with: nodes: [for p in all {id: p.id, needs: p.dependencies, rank: p.wave}]
		}
		sources: {
			effect: "file.stat"
			with: {dir: vars.root, paths: (_union & {#of: [for p in vouched for s in p.planning_orientation.owner_seams {s.evidence_sources}]}).out}
		}
		syntax: {effect: "shell.programs", with: lines: targets}
		lookup: {
			effect: "exec"
			// The names are plain words, so they need no quotes.
			with: {
				argv: list.Concat([settings.runner, ["for p in \(strings.Join(programs, " ")); do command -v $p >/dev/null || echo $p; done"]])
				dir:     vars.root
				timeout: settings.target_timeout
			}
		}
		tree: _look
	}
	let flaws = [for p in vouched for f in (_orientationFlaws & {#plan: p}).out {"\(p.id): \(f)"}]
	let barred = [for t in targets if t !~ settings.allowed_targets {t}]
	let unfound = strings.Fields(do.lookup.out.stdout)
	let drifted = !_open && len(do.tree.out.paths) > 0
	let superseded = [for p in all if p.status == "superseded" {p.id}]
	next: [
		{when: len(#faults) > 0, deny: strings.Join(#faults, "\n")},
		{when: do.order.out.problem != "", deny: "fix the plans' ids and dependencies: \(do.order.out.problem)"},
		{when: len(flaws) > 0, deny: strings.Join(flaws, "\n")},
		{
			when: len(do.sources.out.missing) > 0
			deny: "evidence_sources are paths that you read, and the checkout lacks \(strings.Join(do.sources.out.missing, ", "))"
		},
		{when: do.syntax.out.problem != "", deny: "a verification target must be a shell line: \(do.syntax.out.problem)"},
		{when: len(barred) > 0, deny: "this project's targets must match \(settings.allowed_targets), unlike: \(strings.Join(barred, "; "))"},
		{when: do.lookup.out.exit != 0, deny: "the runner of targets exits \(do.lookup.out.exit); repair it and try again\n\(do.lookup.out.stderr)"},
		{when: len(unfound) > 0, deny: "verification_targets must be commands, and there is no program \(strings.Join(unfound, ", "))"},
		_unreadable & {#seen: do.tree.out},
		{
			to: "planned"
			set: [
				for c in (_settle & {#seen: do.tree.out}).out {c},
				for p in #plans for c in (_store & {
					#plan: p
					#orientation: [
						if p.planning_orientation == _|_ {"none"},
						if #oriented {"current"},
						if drifted {"stale"},
						if !#oriented {vars.progress[p.id].orientation},
					][0]
				}).out {c},
				for c in _endLiveRun {c},
				{path: ["order"], value: (_lacking & {#of: do.order.out.order, #in: superseded}).out},
				{path: ["warnings"], value: []},
			]
			say: strings.Join([#report, if vars.run_status == "live" {"cancelled_run_id: \(_runID)"}], "\n")
		},
	]
}

// The changes that store one revision of a plan.
_store: {
	#plan:        _
	#orientation: string
	let worked = [if #plan.revision > 1 {vars.progress[#plan.id].trust != ""}, false][0]
	out: [
		{path: ["plans", #plan.id], value: #plan},
		{path: ["progress", #plan.id], value: {
			name:        #plan.name
			revision:    #plan.revision
			orientation: #orientation
			proof: [if #plan.status == "superseded" {"superseded"}, if worked {"stale_plan_revision"}, "no_roi_go_verification"][0]
			trust: ""
		}},
		if #plan.revision == 1 {{path: ["work", #plan.id], value: {paths: [], clean: true, stat: ""}}},
	]
}

// A run pins the revisions of its plans, so it cannot outlive them.
_endLiveRun: [if vars.run_status == "live" {{path: ["run_status"], value: "cancelled"}}]

_lastPlanNumber: list.Max([0, for id, _ in vars.plans if id =~ "^p[0-9]+$" {strconv.Atoi(strings.TrimPrefix(id, "p"))}])
