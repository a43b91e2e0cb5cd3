package lifecycle

import "strings"

states: admitting: {
	doc: "Checks that the task may start, and takes its surface and an executor's place."
	let running = {for id in vars.undone for r in do.open.out.runs if r.args.task == id {(id): r.id}}
	do: {
		drift: _findDrift & {
			let ids = (_frozenBy & {#found: drift.out}).ids
			then: [
				_unreadDrift & {#found: drift.out},
				_drifted & {
					when: len(ids) > 0
					#ids: ids
					set: note: "\(_project.dir)/drift/\(ids[0]).md invalidates it."
				},
			]
		}

		pause: {effect: "file.stat", with: paths: [_project.paused]}
		open: {
			effect: "run.query"
			with: {lifecycles: [name], finished: false, brief: len(vars.undone) == 0}
			let holds = [
				if len(pause.out.present) > 0 {
					"Rune is paused, so nothing starts. Only the user removes \(_project.paused)"
				},
				if vars.red {_ledgerRed},
				for r in open.out.runs if r.state == "stuck" {
					"Main is red, so nothing starts until a person clears it: see `machine status \(r.id)`."
				},
				for id in vars.undone {
					if running[id] != _|_ {"\(id) must land first."}
					if running[id] == _|_ {
						"\(id) must land first. It has no run: `machine start \(name) --id \(id) task=\(id)`"
					}
				},
			]
			then: [{
				when: len(holds) > 0
				to:   "holding"
				set: {note: strings.Join(holds, "\n"), after: [for id in running {id}]}
			}]
		}

		surface: {effect: "claim.take", with: _pools.surfaces, then: [{when: !surface.out.granted, to: "reserving"}]}
		place: {effect: "claim.take", with: _pools.executors, then: [{when: !place.out.granted, to: "queued"}]}
	}
	next: [{to: "claiming", set: {note: "", after: []}}]
}

states: {
	holding: {
		doc:  "Gives up the task's claims while it cannot start."
		do:   _releaseAll
		next: "pending"
	}
	pending: {
		instruct: vars.note
		await: {runs: vars.after, pause: true}
		next: "reading"
	}
	reserving: {
		instruct: "Another task has a file of this one's surface."
		await: claim: _pools.surfaces
		next: "reading"
	}
	queued: {
		instruct: "Every executor's place is taken."
		await: claim: _pools.executors
		next: "reading"
	}
}

_pools: {
	// A surface is reserved until the task lands or stops. Any number may be, if none overlap.
	surfaces: {pool: "rune surfaces", capacity: 1000000, paths: vars.surface, by_id: true}
	executors: {pool: "rune executors", capacity: settings.executors, by_id: true}
}

_releaseAll: {
	place: {effect: "claim.release", with: pool: "rune executors"}
	surface: {effect: "claim.release", with: pool: "rune surfaces"}
}
