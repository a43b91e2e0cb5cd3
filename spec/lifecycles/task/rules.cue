package task

rules: {
	approved: {to: _approved, approved: "landing"}
	if !_remote {merged: {to: "landed", through: "merging"}}
	if _remote {approved_anew: {from: "reworking", to: "pushing", approved: "landing"}}
	proved: {to: "landing", through: _lastProofs}
	begun: {to: "landing", through: [for mode, m in settings.modes {"\(mode).\(m.stages[0].name).proved"}]}
	proved_anew: {from: "reworking", to: "landing", through: _lastProofs}
	for mode, m in settings.modes for s in m.stages {
		let stage = "\(mode).\(s.name)"
		(stage): {from: "\(mode).\(m.stages[0].name)", to: "landing", through: "\(stage).proved"}
	}
}

_lastProofs: [for mode, m in settings.modes {"\(mode).\(m.stages[len(m.stages)-1].name).proved"}]
