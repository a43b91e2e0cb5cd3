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

	// The name holds the hash, so a file that is there already is a copy.
	let hash = strings.SliceRunes(do.old.out.hash+"00000000", 0, 8)
	let aside = "\(strings.TrimSuffix(_files.handoff, ".md")).earlier-\(hash).md"

	let told = {
		stopped_at:  *"preflight" | string
		resume_at:   *"fresh" | string
		what_exists: *"nothing from this attempt" | string
		worktree:    *_worktree | string
		next:        *stop.next | string

		let work = _standing & {#own: do.changes.out}
		if vars.opened {stopped_at: work.at, what_exists: work.exists}
		if vars.opened && !drift {resume_at: work.resume}
		if drift {worktree: "discarded"}

		// A failed preflight learns nothing about the work, so the last word on it stands.
		let progress = rune.ReadProgress & {#doc: do.log.out}
		let earlier = rune.Texts & {#from: do.old.out.last, #keys: ["resume_at", "what_exists", "next"]}
		if !vars.opened && vars.held if !(_handedOver & {#doc: do.old.out, #progress: progress}).stale {
			if (earlier.resume_at & rune.#Pending) != _|_ {resume_at: earlier.resume_at}
			if earlier.what_exists != "" {what_exists: earlier.what_exists}
			if earlier.next != "" {next: earlier.next}
		}
	}

	do: {
		changes: {effect: "git.changes", when: vars.opened, with: _ownWork}
		old: {effect: "doc.records", with: path: _files.handoff}
		log: {effect: "doc.records", when: !vars.opened, with: path: _files.progress}
		keep: {effect: "file.move", when: old.out.exists, with: {from: _files.handoff, to: aside}}
		handoff: {
			effect: "file.write"
			with: {
				path:    _files.handoff
				heading: "# \(vars.id) handoff"
				fields: [
					{stopped_at: told.stopped_at},
					{reason: stop.reason},
					{resume_at: told.resume_at},
					{what_exists: told.what_exists},
					{what_surprised_me: *stop.what_surprised_me | "nothing"},
					{worktree: told.worktree},
					{next: told.next},
					for key in ["blocker", "blocker_reason", "unblocks_when"] if stop[key] != _|_ {(key): stop[key]},
					{attempt: vars.attempt},
					if old.out.exists {earlier_handoff: aside},
				]
			}
		}
	}

	let ended = {resume_at: told.resume_at, outcome: stop.summary}
	next: [
		{when: drift, to: "cleaning", set: ended},
		{when: stop.reason == "budget", to: "budget", set: ended},
		{when: stop.reason == "question", to: "question", set: ended},
		{to: "blocked", set: ended},
	]
}

// How far the work has come, from the result of git.changes with _ownWork.
_standing: {
	#own: _

	let open = [for i, _ in vars.task.steps if !list.Contains(vars.ticks, i+1) {i + 1}]
	let due = [for s in _stages if vars.evidence[s.name] == _|_ {s.name}]
	let untouched = #own.problem == "" && len(#own.paths) == 0
	at: [
		if len(due) == 0 {"publish"},
		if len(open) > 0 {"step \(open[0]) of \(len(vars.task.steps))"},
		due[0],
	][0]
	resume: [
		if len(due) == 0 if vars.evidence[vars.proved].tree == #own.tree {"publish"},
		if untouched && len(vars.evidence) == 0 {"fresh"},
		if len(due) == 1 && len(open) > 0 {"step:\(open[0])"},
		"evidence:\(vars.task.verification)",
	][0]
	exists: strings.Join([
		if #own.problem != "" {#own.problem},
		if #own.sets.surface.text != "" {"changes to \(#own.sets.surface.text)"},
		if #own.sets.outside.text != "" {"changes outside the surface to \(#own.sets.outside.text)"},
		if untouched {"no changes"},
		for s in _stages if !list.Contains(due, s.name) {"\(s.name) confirmed"},
	], "; ")
}

states: discarded: {
	doc: "Adds to the handoff where the discarded work is."
	do: note: {
		effect: "file.append"
		when:   vars.cleanup.saved != ""
		with: {path: _files.handoff, text: "saved: \(vars.cleanup.saved)\n"}
	}
	next: [
		{
			when:   vars.cleanup.problem != ""
			to:     "undiscarded"
			refuse: "the drift is on record, but the worktree is still there"
		},
		{to: "drifted"},
	]
}

states: undiscarded: {
	instruct: [
		"\(vars.worktree) could not be discarded: \(vars.cleanup.problem)",
		"Remove the cause, then step `discard`.",
	]
	on: discard: next: "cleaning"
}
