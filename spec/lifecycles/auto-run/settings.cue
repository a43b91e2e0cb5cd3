package lifecycle

notify: settings.notify

settings: {
	recipe:  *"a1" | string
	adapter: *"ce" | string
	// A shell line that is run when a run reaches a gate.
	notify: *"" | string

	// Where rival plans are written, from the top of the checkout. Where rival builds have their worktrees,
	// from the main checkout, and the start of their branches' names. The run's id follows each.
	rivals: {
		plans:    *"docs/plans/rivals" | string
		builds:   *".rivals" | string
		branches: *"rival/" | string
	}

	adapters: [string]: {
		// Whether the plan loop has the step deepen.
		deepen: bool
		// The severities that keep a unit open.
		gating: [...("blocker" | "major" | "minor")]
		// What the worker is told to do. The document or unit follows.
		ops: {brainstorm: string, plan: string, deepen?: string, review_plan: string, do_unit: string, review: string}
	}
	adapters: ce: {
		deepen: true
		gating: ["blocker", "major"]
		ops: {
			brainstorm:  *"Run /ce-brainstorm on" | _
			plan:        *"Run /ce-plan on" | _
			deepen:      *"Run /ce-plan to deepen" | _
			review_plan: *"Run /ce-doc-review on" | _
			do_unit:     *"Run /ce-work" | _
			review:      *"Run /ce-code-review on unit" | _
		}
	}
	adapters: native: {
		deepen: false
		gating: ["blocker"]
		ops: {
			brainstorm:  *"Work out the requirements of" | _
			plan:        *"Write or complete a plan, split into units of work, for" | _
			review_plan: *"Close the known gaps, then review" | _
			do_unit:     *"Implement and review unit" | _
			review:      *"Review the code of unit" | _
		}
	}

	// The severity that each name for one stands for.
	severities: [string]: "blocker" | "major" | "minor"
	severities: {
		blocker: "blocker"
		major:   "major"
		minor:   "minor"
		P0:      "blocker"
		P1:      *"major" | _
		P2:      *"major" | _
		P3:      *"minor" | _
	}

	// Reaching a cap pauses the run, and continue grants as much again.
	caps: {
		// Reviews that leave the plan with gaps.
		plan_rounds: *5 | int & >0
		// Verdicts with a gating finding, for one unit.
		fix_rounds: *5 | int & >0
		// Stalls of one unit, after which a retry needs a pause.
		attempts: *2 | int & >0
		// Unpaused time.
		seconds: *28800 | int & >0
	}

	// A dispatched unit stalls after this long.
	stall_seconds: *600 | int & >0
	// Another conversation may continue a run that nobody has stepped for this long.
	live_seconds: *4200 | int & >=0
	// This many reviewer roles that blame one earlier phase pause the run.
	blame_roles: *3 | int & >0

	// Shell lines for `machine drive`, by state; "default" serves any other.
	workers: [string]: string
}

_adapter: settings.adapters[input.adapter]
