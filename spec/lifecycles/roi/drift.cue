package roi

import (
	"list"
	"strings"
)

// One message if the result #of a look shows a tree that is unreadable, or has changed with no checkpoint open.
_drift: {
	#of: _
	out: [
		if #of.problem != "" {"cannot read the tree: \(#of.problem)"},
		if !_open && len(#of.paths) > 0 {"""
			the tree changed outside any checkpoint: \(#of.sets.all.text)
			`git diff \(strings.SliceRunes(#of.base, 0, 12)) \(strings.SliceRunes(#of.tree, 0, 12))` shows how
			"""},
	]
}

// A branch that turns an event down if the tree has drifted.
_refuseDrift: {
	#seen: _
	let drift = (_drift & {#of: #seen}).out
	when: len(drift) > 0
	deny: [drift[0], "undo that and try again, or step orientation_check to keep it and plan afresh"]
}

// A branch that leaves instead, for a state made of _drifted.
_leaveOnDrift: {
	#seen: _
	let drift = (_drift & {#of: #seen}).out
	when: len(drift) > 0
	set: list.Concat([_close, [{path: ["pending"], value: changed: drift[0]}]])
}

_checkTree: {
	#drifted: string
	last:     true
	doc:      "Look for changes made outside a checkpoint."
	do: tree: _look
	next: [_leaveOnDrift & {#seen: do.tree.out, to: #drifted}, {}]
}

states: drifted: _drifted & {#back: "planned"}
states: publish_drifted: _drifted & {#back: "publish_gate"}

_drifted: {
	// Where the mission goes once the change is undone.
	#back: string
	instruct: [
		"Orientation and proof are stale: \(vars.pending.changed)",
		"If that was a slip, undo it and step `orientation_check`. To keep it, step",
		"`orientation_invalidate trigger=material_live_tree_change`: every plan is then oriented and proved again.",
	]
	on: {
		orientation_check: {
			do: tree: _look
			next: [{when: len((_drift & {#of: do.tree.out}).out) > 0}, {to: #back}]
		}
		orientation_invalidate: {
			data: trigger!: "material_live_tree_change"
			do: tree:       _look
			next: [
				_refuseUnreadable & {#seen: do.tree.out},
				{to: "planned", set: (_settle & {#seen: do.tree.out}).out},
			]
		}
	}
}
