package lifecycle

import (
	"list"
	"strings"
)

// A recipe's gate is a worker's decision, unlike the seam, at which a person decides.
// This is what the gate of the plan (pick.cue) and that of the work (compare.cue) share.

_gate: _recipe.gates[vars.undecided]

// The set that makes the gate of a phase the next one, if the recipe has it.
_nextGate: {
	#among: [...string]
	let phase = [for p in #among if _recipe.gates[p] != _|_ {p}, ""][0]
	set: {
		undecided:  phase
		iterations: 0
		briefs: {for r in *_recipe.gates[phase].rivals | [] {(r.id): r.brief}}
	}
}

_decide: {
	doc: "The gate's decision."
	data: {
		decision!: "advance" | "iterate" | "exit"
		// For advance, where there are rivals.
		winner: *"" | string
		// For iterate: how many to add, and what they must do better. For exit, the note says why.
		emit_count: *1 | int & >=1 & <=10
		note:       *"" | string
	}
}

// The end of a gate's instruction.
_howToDecide: {
	let rounds = _gate.max_attempts - vars.iterations
	let seconds = _gate.max_wall_seconds - _elapsed
	let open = rounds > 0 && seconds > 0
	lines: [
		if _gate.criteria != "" {"Judge by: \(_gate.criteria)"},
		if open {
			"For more: decision=iterate note='what must be better' emit_count=1. " +
			"Iterations left: \(rounds), within \(seconds) seconds."
		},
		if !open {"No iteration is left: decision=iterate would end the run."},
		"To give up: decision=exit note=why.",
		_walls,
	]
}

// The first branches of a decision: those that end the run.
_exit: {
	#data: _
	when:  #data.decision == "exit"
	to:    "bounded"
	set: {phase: "done", exit_reason: {
		kind: "bound-exit"
		error: [if #data.note != "" {#data.note}, null][0]
		at: run.now
	}}
}
_breach: {
	#data: _
	let bounds = [
		if vars.iterations >= _gate.max_attempts {"max_attempts"},
		if _elapsed >= _gate.max_wall_seconds {"max_wall_seconds"},
	]
	when: #data.decision == "iterate" && len(bounds) > 0
	to:   "bounded"
	say:  "The run has reached its bound, \(bounds[0]), so it ends here. Its files are kept."
	set: {
		phase: "done"
		exit_reason: {kind: "bound-exit", error: null, at: run.now}
		bound_override: {bound: bounds[0], original_decision: "iterate", at: run.now}
	}
}

_noWinner: {
	#data: _
	#of: [...string]
	when: #data.decision == "advance" && !list.Contains(#of, #data.winner)
	invalid: [
		if len(#of) > 0 {"advance needs winner=ID, one of \(strings.Join(#of, ", "))"},
		if len(#of) == 0 {"every rival was skipped, so none can win: iterate or exit"},
	]
}

// What an iteration adds: the lowest ids that are free, each with the note as its brief.
_emitted: {
	#data:   _
	#prefix: string
	#taken: [...string]
	let all = [for n in list.Range(1, len(#taken)+#data.emit_count+1, 1) {"\(#prefix)-\(n)"}]
	ids: list.Take([for id in all if !list.Contains(#taken, id) {id}], #data.emit_count)
	set: {
		_clock
		iterations: vars.iterations + 1
		briefs: {vars.briefs, for id in ids {(id): #data.note}}
	}
}

states: bounded: {
	final: true
	returns: {
		status: "bounded"
		_report
		if vars.exit_reason.error != null {note: vars.exit_reason.error}
		if vars.bound_override != null {bound_override: vars.bound_override}
	}
}
