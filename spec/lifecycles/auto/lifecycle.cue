package lifecycle

name:    "auto"
doc:     "Looks at the repository, then resumes a run, starts a plan, fans several out, or asks one question."
initial: "arriving"

input: {
	// A plan and options, `fanout PLAN…`, `continue RUN` and the like, or what to plan in free text.
	args: *"" | string
	// The conversation so far says what is wanted.
	conversation: *false | bool
	// Look only for this situation. One that does not hold, or is unknown, is raw.
	situation: *"" | string
	// Report the hypothesis, and do nothing.
	detect: *false | bool
}

vars: {
	// The checkout, the main one and the commit; outside git, only root.
	root:   *"" | string
	main:   *"" | string
	head:   *"" | string
	branch: *"" | string
	// CLAUDE_AUTO_REPO, and whether it chose another checkout than the caller's.
	pin:    *"" | string
	pinned: *false | bool
	// The options in args, by the keys of auto-run's input, and the intent of a fan-out.
	options: {...}
	intent: *"" | string
	// Free text to plan.
	request: *"" | string
	// The other routers that have not ended.
	earlier: [...{...}]

	situation: *null | string
	headline:  *"" | string
	ambiguity: *null | {...}
	// The unfinished runs, newest first, and the one to continue.
	runs: [...]
	chosen: *"" | string
	// The live runs of the original auto: each one's file, id and intent.
	originals: [...{...}]
	// The event that args asks to be sent to the chosen run, and the words that follow.
	verb: *"" | string
	operands: [...string]
	// Whether args asks to continue a run, and names none.
	resuming: *false | bool
	// From root, once they are resolved.
	plans: [...]
	workspace: {...}
	workspace_action: *"none" | "create" | "recreate" | "use" | "ambiguous"
	// Why the workspace's marker cannot be read.
	marker_problem: *"" | string
	recommendation: *null | {...}

	// Whether the user has been asked, has passed over the runs, and has agreed to the fan-out.
	asked:     *false | bool
	fresh:     *false | bool
	confirmed: *false | bool
	// Where a fan-out's workers go: "tab" is the project's workspace, "workspace" one of their own.
	mode:     *"none" | "tab" | "workspace"
	terminal: *"" | string
	ports: [...]
	// The manifest so far, and how many entries have their run and have been launched.
	batch: [...{...}]
	started:  *0 | int
	launched: *0 | int
	// Whether the runs lack the worker that settings.launch counts on.
	unstaffed: *false | bool
	// What went wrong, and whether bad input kept even the first run from starting.
	problems: [...string]
	misused: *false | bool

	// What the run returns.
	outcome: {...}
}

// The hypothesis.
summary: {
	situation:        vars.situation
	"summary":        vars.headline
	ambiguity:        vars.ambiguity
	single_plan:      *null | _
	multi_plan:       *null | _
	in_flight:        *null | _
	workspace:        *null | _
	workspace_action: vars.workspace_action
	recommendation:   vars.recommendation

	if len(vars.plans) == 1 {single_plan: {path: vars.plans[0], run_id_hint: null}}
	if len(vars.plans) > 1 {multi_plan: {paths: vars.plans, batch_id_hint: null}}
	if len(vars.runs) == 1 {in_flight: {run_id: vars.runs[0], run_ids: vars.runs}}
	if len(vars.runs) > 1 {in_flight: {run_id: null, run_ids: vars.runs}}
	if len(vars.workspace) > 0 {workspace: vars.workspace}
}

// An instruction or an action line says the rest.
show: ["situation"]

states: {
	detected: final: true
	routed: {final: true, returns: vars.outcome}
	refused: {final: true, returns: {action: "none", problems: vars.problems}}
	dismissed: {final: true, returns: action: "none"}
}

on: dismiss: {
	doc: "Drops the question."
	next: [
		{when: run.state =~ _underWay, deny: "the fan-out is under way: complete it with `machine step \(run.id)`"},
		{to: "dismissed", set: ambiguity: null},
	]
}

// The states in which a fan-out has made something, and so must be completed or undone.
_underWay: "^(adding|enrolling|undoing|launch|reporting)"

// A branch that ends the run with a refusal.
_refusal: {
	#why:   string
	to:     "refused"
	refuse: #why
	set: problems: [#why]
}

rules: {
	fanout_is_vetted: {
		doc:     "Nothing is made for a fan-out before its plans are checked."
		to:      "adding"
		through: "vetting"
	}
	ports_come_first: {doc: "Nothing is made before every port is held.", to: "adding", through: "reserving"}
	launch_comes_last: {
		doc:     "No worker is launched before every run is prepared."
		to:      "launching"
		through: "enrolling"
	}
	recipe_needs_goal: {
		doc:     "A recommended recipe starts only from a goal document."
		from:    "classifying"
		to:      "starting"
		through: "goal_setting"
	}
}
