package lifecycle

name:    "auto-run"
doc:     "Carries one plan through a recipe: plan until no gap is open, then work until no finding gates."
initial: "locating"
terse:   true

input: {
	// The plan, or a goal document.
	plan!:   string & !=""
	recipe:  *(*workflow | settings.recipe) | string
	adapter: *(*backend | settings.adapter) | string
	// The original's later names for those two.
	workflow?: string
	backend?:  string
	// Wait for a person between planning and work.
	review_plan: *false | bool
	// A further condition, attested before the run ends.
	goal: *"" | string
	// The port that a fan-out gave this run.
	port: *0 | int
	// The plan's hash where the fan-out found it. Git may give a worktree's copy other line endings.
	source_hash: *"" | string
}

vars: {
	// The checkout, and paths from it: what the run was started with, and the plan it works from.
	root:             *"" | string
	source:           *"" | string
	source_hash:      *"" | string
	plan:             *"" | string
	plan_hash:        *"" | string
	requirements_doc: *"" | string
	goal_intent:      *"" | string

	phase: *"plan" | "brainstorm" | "seam" | "work" | "done"
	// The plan step that is due, the reviews so far, and what the last one or a person found.
	step:      *"plan" | "deepen" | "review_plan"
	reviews:   *0 | int
	gaps_open: *null | int
	feedback:  *"" | string

	// By id; see _newUnit.
	units: [string]: {...}
	// The data of the last event about a unit, for the state that carries it out.
	event: {...}
	// The stalled units as last seen, and those that depend on them.
	stalled: [...string]
	held: [...string]
	evidence: *"" | string

	// The phase whose gate is next to advance, or "", and how often that gate has iterated.
	undecided:  *"" | "plan" | "work"
	iterations: *0 | int
	// What a rival, or a unit that a gate added, is told, by id.
	briefs: [string]: string
	// The rival plans, and the one that is being written.
	rival_plans: [...string]
	rival: *"" | string
	// The rival builds that have a worktree, the commit that they start from, and the one that won.
	builds: [...string]
	base:   *"" | string
	winner: *"" | string
	bound_override: *null | {bound: string, original_decision: string, at: string}

	// Why the run is paused, or "".
	blocked_on: *"" | string
	// When a worker last stepped it, in Unix seconds; 0 until one has, and in a pause.
	beat: *0 | int
	// Unpaused seconds so far, and the count at which the time cap pauses the run.
	elapsed: *0 | int
	allowed: *settings.caps.seconds | int

	exit_reason: *null | {kind: string, error: null | string, at: string}
}

summary: {
	title:                 vars.plan
	goal_intent:           vars.goal_intent
	plan_path:             vars.plan
	recipe:                input.recipe
	adapter:               input.adapter
	auto:                  !input.review_plan
	goal:                  *null | string
	port:                  *null | int
	repo:                  vars.root
	source:                vars.source
	loop_phase:            vars.phase
	driver:                *"self" | "manual"
	blocked_on:            *null | string
	exit_predicate_result: _predicate
	exit_reason:           vars.exit_reason
	bound_override:        vars.bound_override
	iteration_attempts:    vars.iterations
	workers: [for stage, _ in settings.workers {stage}]
	ready: _ready
	units: {for id, u in vars.units {(id): u.state}}

	if input.goal != "" {goal: input.goal}
	if input.port != 0 {port: input.port}
	if vars.blocked_on != "" {blocked_on: vars.blocked_on}
	if vars.blocked_on != "" || vars.phase == "seam" || vars.phase == "done" {driver: "manual"}
}

// The instruction says the rest.
show: [
	"plan_path", "loop_phase", "status", "exit_reason",
	"plan", "findings", "skipped", "skipped_findings", "evidence", "winner", "rival_branches", "note",
]

drive: {
	workers: settings.workers
	dir:     vars.root
	hold:    vars.blocked_on
	recheck: "tick"
}

rules: {
	work_needs_units: {doc: "No work begins before there is a list of units.", to: "working", through: "entering"}
	plans_are_reviewed: {
		doc:     "A plan is reviewed before its work."
		from:    "planning"
		to:      "working"
		through: "reviewing"
	}
	done_needs_predicate: {doc: "A run finishes only through the exit predicate.", to: "done", through: "checking"}
	rivals_are_checked: {doc: "Work is compared only when no finding gates.", to: "comparing", through: "checking"}
	rivals_are_reviewed: {
		doc:     "A plan is picked only after a review."
		from:    "planning"
		to:      "picking"
		through: "reviewing"
	}
	goal_rechecked: {doc: "A goal is attested only after the predicate is met.", to: "attesting", through: "checking"}
}
