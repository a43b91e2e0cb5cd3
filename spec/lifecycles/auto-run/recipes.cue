package lifecycle

import (
	"list"
	"strings"
)

settings: {
	recipes: [string]: {
		// In this order. Work always comes last. Handoff is another name for seam.
		phases: [...("brainstorm" | "plan" | "seam" | "handoff" | "work")]
		// Fixed units and what each depends on. With none, the worker lists those of the plan.
		units: [...string]
		depends_on: [string]: [...string]
		// What a unit is first dispatched to do. do_step is another name for do_unit.
		op: *"do_unit" | "do_step" | "review"
		// By the phase that each ends: plan or work.
		gates: [string]: {
			// Each is a whole plan, or a whole build. The brief says how it is to differ.
			rivals: [...{id!: string, brief: *"" | string}]
			// What to judge by.
			criteria: *"" | string
			// After this many iterations, or unpaused seconds of the run, iterate ends the run.
			max_attempts:     int & >=0
			max_wall_seconds: int & >0
		}
	}
	recipes: {
		a1: phases: ["plan", "seam", "work"]
		w: phases: ["work"]
		review: {phases: ["work"], units: ["review"], op: "review"}
		pipeline: phases: ["brainstorm", "plan", "seam", "work"]

		// A policy file that gives one of these its phases has a recipe of its own by that name.
		if $policy.recipes.a2.phases == _|_ {
			a2: {
				phases: ["plan", "seam", "work"]
				gates: plan: {
					rivals: *[{id: "plan-1"}, {id: "plan-2"}, {id: "plan-3"}] | [...]
					max_attempts:     *5 | _
					max_wall_seconds: *900 | _
				}
			}
		}
		if $policy.recipes.a4.phases == _|_ {
			a4: {
				phases: ["plan", "seam", "work"]
				gates: work: {
					rivals: *[
						{id: "build-clarity", brief: "favour clarity"},
						{id: "build-perf", brief: "favour performance"},
					] | [...]
					max_attempts:     *4 | _
					max_wall_seconds: *1200 | _
				}
			}
		}
	}
}

_recipe: settings.recipes[input.recipe]
_phases: [for p in _recipe.phases {*{handoff: "seam"}[p] | p}]

_rivalPlans: [for r in *_recipe.gates.plan.rivals | [] {r.id}]
_rivalBuilds: [for r in *_recipe.gates.work.rivals | [] {r.id}]

// The units that a run has before any is listed.
_fixedUnits: _unitList & {#ids: list.Concat([_recipe.units, _rivalBuilds]), #needs: _recipe.depends_on}

// What is wrong with the recipe, but for the order of its units.
_recipeFaults: [
	if strings.Join(_phases, " ") !~ "^(brainstorm )?(plan )?(seam )?work$" {
		"its phases must be among brainstorm, plan, seam and work, in that order, and end with work"
	},
	for phase, _ in _recipe.gates if phase != "plan" && phase != "work" || !list.Contains(_phases, phase) {
		"it has gates.\(phase), but a gate ends the phase plan or work, which must be among its phases"
	},
	if _recipe.gates.plan != _|_ if len(_rivalPlans) == 0 {"gates.plan has no rivals to choose from"},
	if !list.UniqueItems(_rivalPlans) {"two of its rival plans have one id"},
	for fault in (_unitList & {#ids: _rivalPlans, #needs: {}}).problems {fault},
	if len(_rivalBuilds) > 0 && len(_recipe.units)+len(_recipe.depends_on) > 0 {
		"each rival builds the whole plan, so it can have no units or depends_on"
	},
	for fault in _fixedUnits.problems {fault},
]
