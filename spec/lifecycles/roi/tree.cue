package roi

import "strings"

_ignore: {globs: settings.ignore, paths: vars.litter}

// What has changed since the tree was last accounted for. Helpers take its result as #seen.
_look: {
	effect: "git.changes"
	with: {dir: vars.root, base: vars.tree, ignore: _ignore, sets: all: globs: ["**"]}
}

// Whether an execution checkpoint is current, so that the tree may change.
_open: len(vars.covered.actions) > 0

_unreadable: {
	#seen: _
	when:  #seen.problem != ""
	deny:  "cannot read the tree: \(#seen.problem)"
}

// Whether the tree is unreadable, or has changed with no checkpoint open.
_drift: {
	#seen: _
	found: #seen.problem != "" || !_open && len(#seen.paths) > 0
	text: [
		if #seen.problem != "" {"cannot read the tree: \(#seen.problem)"},
		if #seen.problem == "" {"the tree changed outside any checkpoint: \(#seen.sets.all.text)\n`git diff \(strings.SliceRunes(#seen.base, 0, 12)) \(strings.SliceRunes(#seen.tree, 0, 12))` shows how"},
	][0]
}

_refuseDrift: {
	#seen: _
	let seen = #seen
	let drift = _drift & {#seen: seen}
	when: drift.found
	deny: "\(drift.text)\nundo that and try again, or step orientation_check to keep it and plan afresh"
}

_warnOfDrift: {
	#seen: _
	let seen = #seen
	let drift = _drift & {#seen: seen}
	out: [if drift.found {"No approval can count, since \(drift.text)"}]
}

// A branch that leaves for a state made of _drifted.
_leaveOnDrift: {
	#seen: _
	let seen = #seen
	let drift = _drift & {#seen: seen}
	when: drift.found
	set: [for c in _close {c}, {path: ["pending"], value: changed: drift.text}]
}

// The changes that end the current checkpoints.
_close: [
	{path: ["covered"], value: {actions: [], targets: [], tree: ""}},
	if vars.checkpoint.status != _|_ {{path: ["checkpoint", "status"], value: "stale"}},
]

// The changes that account for the tree as it is. What changed under a checkpoint is the
// plan's work. Anything else is no plan's, and makes every orientation and proof stale.
_settle: {
	#seen: _
	let changed = #seen.paths
	out: [
		for c in _close {c},
		if len(changed) > 0 {{path: ["tree"], value: #seen.tree}},
		if _open {{path: ["work", vars.unit, "paths"], value: (_union & {#of: [vars.work[vars.unit].paths, changed]}).out}},
		if _open && len(changed) > 0 if vars.progress[vars.unit].proof == "proved" {{path: ["progress", vars.unit, "proof"], value: "stale_tree"}},
		if !_open && len(changed) > 0 for c in [
			{path: ["stray"], value: (_union & {#of: [vars.stray, changed]}).out},
			for id, p in vars.progress if p.orientation == "current" {{path: ["progress", id, "orientation"], value: "stale"}},
			for id, p in vars.progress if p.proof == "proved" {{path: ["progress", id, "proof"], value: "stale_tree"}},
		] {c},
	]
}

on: orientation_check: _check & {#drifted: "drifted"}

_check: {
	#drifted: string
	doc:      "Look for changes made outside a checkpoint."
	do: tree: _look
	next: [_leaveOnDrift & {#seen: do.tree.out, to: #drifted}, {}]
}

states: drifted: _drifted & {#back: "planned"}

_drifted: {
	#back:    string
	instruct: """
		Orientation and proof are stale: \(vars.pending.changed)
		If that was a slip, undo it and step `orientation_check`. To keep it, step
		`orientation_invalidate trigger=material_live_tree_change`: every plan is then oriented and proved again.
		"""
	on: {
		orientation_check: {
			do: tree: _look
			next: [{when: (_drift & {#seen: do.tree.out}).found}, {to: #back}]
		}
		orientation_invalidate: {
			data: trigger!: "material_live_tree_change"
			do: tree:       _look
			next: [
				_unreadable & {#seen: do.tree.out},
				{to: "planned", set: (_settle & {#seen: do.tree.out}).out},
			]
		}
	}
}

// A reference names a file if it has a slash or an extension and no space, colon or #.
_statRefs: {
	#refs:  _
	effect: "file.stat"
	with: {dir: vars.root, paths: [for ref in #refs if ref !~ "[\\s:#]" && ref =~ "/|\\.[A-Za-z]\\w*$" {ref}]}
}

_absent: {
	#stat: _
	let faults = [for f in #stat.files if !f.exists || f.blank {"\(f.path) is \([if f.exists {"empty"}, "missing"][0])"}]
	any:  len(faults) > 0
	text: "\(strings.Join(faults, ", ")); write it first, or name what is not a file as a URL or KIND:NAME"
}
