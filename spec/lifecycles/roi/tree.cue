package roi

import "list"

_ignore: {globs: settings.ignore, paths: vars.litter}

// What has changed since the tree was last accounted for. Helpers take its result as #seen.
_look: {
	effect: "git.changes"
	with: {dir: vars.root, base: vars.tree, ignore: _ignore, sets: all: globs: ["**"]}
}

// A branch that turns an event down if git cannot record the tree.
_refuseUnreadable: {
	#seen: _
	when:  #seen.problem != ""
	deny:  "cannot read the tree: \(#seen.problem)"
}

// Whether an execution checkpoint is current, so that the tree may change.
_open: len(vars.covered.actions) > 0

// The changes that end the current checkpoints.
_close: [
	{path: ["covered"], value: {actions: [], targets: [], tree: ""}},
	if len(vars.checkpoint) > 0 {path: ["checkpoint", "status"], value: "stale"},
]

// The changes that end the checkpoints and account for the tree as it is.
_settle: {
	#seen: _
	let changed = len(#seen.paths) > 0
	let unit = vars.unit
	out: list.Concat([
		_close,
		if changed {[{path: ["tree"], value: #seen.tree}]},

		// What changed under a checkpoint is the plan's work.
		if changed && _open {[
			{path: ["work", unit, "paths"], value: (_union & {#of: [vars.work[unit].paths, #seen.paths]}).out},
			if vars.progress[unit].proof == "proved" {path: ["progress", unit, "proof"], value: "stale_tree"},
		]},

		// Anything else is no plan's, and makes every orientation and proof stale.
		if changed && !_open {[
			{path: ["stray"], value: (_union & {#of: [vars.stray, #seen.paths]}).out},
			for id, p in vars.progress if p.orientation == "current" {
				{path: ["progress", id, "orientation"], value: "stale"}
			},
			for id, p in vars.progress if p.proof == "proved" {path: ["progress", id, "proof"], value: "stale_tree"},
		]},
	])
}
