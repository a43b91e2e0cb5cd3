package execute

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: stopping: {
	doc: "Writes the handoff. An earlier one is moved aside."
	let stop = vars.stop
	let drift = stop.reason == "drift"
	let own = do.changes.out
	let earlier = rune.Texts & {#from: do.old.out.last, #keys: ["resume_at", "what_exists", "next"]}
	let aside = "\(strings.TrimSuffix(_files.handoff, ".md")).earlier-\(strings.SliceRunes(do.old.out.hash+"00000000", 0, 8)).md"
	do: {
		changes: {effect: "git.changes", when: vars.opened, with: _ownWork}
		old: {effect: "doc.records", with: path: _files.handoff}
		log: {effect: "doc.records", when: !vars.opened, with: path: _files.progress}
		// The name holds the hash, so a file that is there already is a copy.
		keep: {effect: "file.move", when: do.old.out.exists, with: {from: _files.handoff, to: aside}}
		handoff: {
			effect: "file.write"
			with: {
				path:    _files.handoff
				heading: "# \(vars.id) handoff"
				fields: [
					{stopped_at: [if vars.opened {_work.at}, "preflight"][0]},
					{reason: stop.reason},
					{resume_at: _resume},
					{what_exists: [if vars.opened {_work.exists}, if _carried && earlier.what_exists != "" {earlier.what_exists}, "nothing from this attempt"][0]},
					{what_surprised_me: [if stop.what_surprised_me != _|_ {stop.what_surprised_me}, "nothing"][0]},
					{worktree: [if drift {"discarded"}, _worktree][0]},
					{next: [if _carried && earlier.next != "" {earlier.next}, stop.next][0]},
					for key in ["blocker", "blocker_reason", "unblocks_when"] if stop[key] != _|_ {{(key): stop[key]}},
					{attempt: vars.attempt},
					if do.old.out.exists {{earlier_handoff: aside}},
				]
			}
		}
	}

	// A failed preflight learns nothing about the work, so the last word on it stands.
	_carried: [
		if !vars.opened && vars.held {
			!(_handedOver & {#doc: do.old.out, #published: (rune.ReadProgress & {#doc: do.log.out}).publication.attempt}).stale
		},
		false,
	][0]
	_resume: [
		if vars.opened && !drift {_work.resume},
		if _carried && (earlier.resume_at & rune.#Pending) != _|_ {earlier.resume_at},
		"fresh",
	][0]
	_work: {
		let open = [for i, _ in vars.task.steps if !list.Contains(vars.ticks, i+1) {i + 1}]
		let due = [for s in _stages if vars.evidence[s.name] == _|_ {s.name}]
		let evidence = "evidence:\(vars.task.verification)"
		at: [
			if len(due) == 0 {"publish"},
			if len(open) > 0 {"step \(open[0]) of \(len(vars.task.steps))"},
			due[0],
		][0]
		resume: [
			if len(due) == 0 if vars.evidence[vars.proved].tree == own.tree {"publish"},
			if own.problem == "" && len(own.paths) == 0 && len(vars.evidence) == 0 {"fresh"},
			if len(due) == 1 && len(open) > 0 {"step:\(open[0])"},
			evidence,
		][0]
		exists: strings.Join([
			if own.problem != "" {own.problem},
			if own.sets.surface.text != "" {"changes to \(own.sets.surface.text)"},
			if own.sets.outside.text != "" {"changes outside the surface to \(own.sets.outside.text)"},
			if own.problem == "" && len(own.paths) == 0 {"no changes"},
			for s in _stages if vars.evidence[s.name] != _|_ {"\(s.name) confirmed"},
		], "; ")
	}
	_ended: {resume_at: _resume, outcome: stop.summary}

	next: [
		{when: drift, to: "cleaning", set: _ended},
		{when: stop.reason == "budget", to: "budget", set: _ended},
		{when: stop.reason == "question", to: "question", set: _ended},
		{to: "blocked", set: _ended},
	]
}

_worktree: [if vars.opened || vars.held {"kept"}, "discarded"][0]

states: discarded: {
	doc: "Adds to the handoff where the discarded work is."
	do: note: {
		effect: "file.append"
		when:   vars.cleanup.saved != ""
		with: {path: _files.handoff, text: "saved: \(vars.cleanup.saved)\n"}
	}
	next: [
		{when: vars.cleanup.problem != "", to: "undiscarded", refuse: "the drift is on record, but the worktree is still there"},
		{to: "drifted"},
	]
}

states: undiscarded: {
	instruct: "\(vars.worktree) could not be discarded: \(vars.cleanup.problem)\nRemove the cause, then step `discard`."
	on: discard: next: [{to: "cleaning"}]
}

_handedOff: {_returned, worktree: _worktree, resume_at: vars.resume_at, detail: _files.handoff}

states: {
	budget: {final: true, returns: {_handedOff, status: "budget"}}
	blocked: {final: true, returns: {_handedOff, status: "blocked", blocker: vars.stop.blocker}}
	question: {final: true, returns: {_handedOff, status: "question", decision: "pending-id", decision_artifact: _staged.decision}}
	drifted: {final: true, returns: {_returned, status: "drifted", worktree: "discarded", drift: _slot.id, artifact: _slot.staging}}
}
