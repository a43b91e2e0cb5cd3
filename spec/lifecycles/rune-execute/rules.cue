package execute

rules: {
	dispatch_checked: {to: "opening", through: "reading"}
	diagnosis_checked: {to: "opening", through: "recalling"}
	proved: {to: "committing", through: _lastProofs}
	proved_anew: {from: "reworking", to: "committing", through: _lastProofs}
	publication_recorded: {to: "done", through: "publishing"}
	handoff_before_discard: {to: "cleaning", through: "stopping"}
	drift_discards: {to: "drifted", through: "cleaning"}
	for end in ["budget", "blocked", "question"] {
		"handoff_before_\(end)": {to: end, through: "stopping"}
	}
}

_lastProofs: [for mode, m in settings.modes {"\(mode).\(m.stages[len(m.stages)-1].name).proved"}]
