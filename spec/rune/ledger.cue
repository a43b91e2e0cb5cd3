package rune

// Schema 2 of the ledger, as the form of the effect doc.register.
Ledger: {
	empty: "—"
	fields: {
		schema: {match: "2", want: "2 (Rune's continue skill migrates an older ledger)", required: true}
		main: {match: "green|red", want: "green or red", required: true}
		vision: {match: "absent|drafting|complete", want: "absent, drafting or complete"}
		oracle: {match: "[^—-].*", want: "a command, or none"}
	}
	tables: [_tasks, {section: "Dispatches", columns: ["phase", "followed", "work", "outcome"]}]
	lists: [
		{
			section: "Drift"
			where:   "DRF-.*quiescing.*"
			match:   "\(_drift) \\(from \(_task)\\) quiescing: \(_taskList) [—–-]+ closure: \\d+ of \\d+ unfinished"
			want:    "`DRF-nnn (from T-nnn) quiescing: T-nnn,… — closure: N of M unfinished`"
		},
		{
			section: "Findings"
			where:   "FND-.*"
			match:   "FND-\\d{3,} \\(from \(_task)/e\\d+\\) (confirmed|refuted|inconclusive): .+"
			want:    "`FND-nnn (from T-nnn/eN) confirmed: …`, or refuted, or inconclusive"
		},
	]
}

_task:     #"T-\d{3,}"#
_taskList: "\(_task)( ?, ?\(_task))*"
_drift:    #"DRF-\d{3,}"#
_path:     #"(/|[a-z]:[\\/]).*"#

_is: {
	empty: {match: "—", want: "—"}
	given: {match: "[^—].*", want: "the path of a record"}
	path: {match: _path, want: "an absolute path"}
	token: {match: #"fresh|step:\d+|evidence:\w+|publish"#, want: "fresh, step:N, evidence:MODE or publish"}
	driftRecord: {match: ".*\(_drift).*", want: "the drift record"}
	for word in ["fresh", "recover", "verify", "land", "replan", "discarded"] {
		(word): {match: word, want: word}
	}
}

_tasks: {
	section:  "Tasks"
	required: true
	key:      "id"
	columns: [
		"id", "milestone", "title", "status", "blocked_by", "worktree", "attempts", "failures",
		"latest_finding", "blocker", "resume_at", "replaced_by",
	]
	rules: [
		{
			need: {
				id: {match: _task, want: "an id such as T-042"}
				status: {
					match: "diagnosing|unsized|pending|\(_active)|awaiting|blocked|drifted|done|retired"
					want:  "one of Rune's, such as pending or done"
				}
				blocked_by: {match: "—|\(_taskList)", want: "task ids with commas, or —"}
				worktree: {match: "—|discarded|merged|\(_path)", want: "an absolute path, discarded, merged or —"}
				attempts: {match: #"d\d{1,6}/e\d{1,6}/v\d{1,6}/l\d{1,6}"#, want: "four counts such as d0/e1/v1/l0"}
				failures: {match: #"\d{1,6}"#, want: "a count"}
			}
		},
		for name, cells in _byStatus {where: status: name, need: cells},
		{where: {status: "pending", worktree: "—|discarded"}, need: resume_at: _is.fresh},
		{where: {status: "pending", resume_at: "(step|evidence):.*"}, need: latest_finding: _is.given},
		{where: {status: "blocked", blocker: "external:.*", worktree: "—|discarded"}, need: resume_at: _is.fresh},
	]
	limits: [{column: "failures", by: "attempts", number: #"v(\d+)"#}]
	links: [
		{column: "blocked_by", keys: _task},
		{
			column: "blocked_by"
			keys:   _task
			where: status: _unretired
			need: status: {match: _unretired, want: "other than retired"}
		},
		{column: "replaced_by", keys: _task, same: ["milestone"], later: true},
	]
}

_active:    "in_progress|verifying|landing"
_unretired: "[^r].*"

_byStatus: {
	diagnosing: {
		worktree: _is.path
		attempts: {match: "d[1-9].*", want: "at least d1"}
		blocker: {match: "—|external:.+", want: "external:SLUG or —"}
		resume_at: {match: "diagnose|plan:.+", want: "diagnose or plan:M-nn/R-nnn"}
	}
	unsized: {
		attempts: {match: #"d\d+/e0/v0/l0"#, want: "e0/v0/l0"}
		blocker: {match: "—|sizing:.+", want: "sizing:SLUG or —"}
		resume_at: _is.fresh
	}
	pending: {blocker: _is.empty, resume_at: _is.token}
	(_active): {worktree: _is.path, blocker: _is.empty}
	in_progress: {attempts: {match: ".*e[1-9].*", want: "at least e1"}, resume_at: _is.recover}
	verifying: {attempts: {match: ".*e[1-9].*v[1-9].*", want: "at least e1 and v1"}, resume_at: _is.verify}
	landing: {attempts: {match: ".*v[1-9].*l[1-9].*", want: "at least v1 and l1"}, resume_at: _is.land}
	awaiting: {
		worktree:       _is.path
		latest_finding: _is.given
		blocker: {match: #"decision:DEC-\d{3,}"#, want: "decision:DEC-nnn"}
		resume_at: _is.token
	}
	blocked: {
		latest_finding: _is.given
		blocker: {match: "external:.+|drift:\(_drift)|main:red", want: "external:SLUG, drift:DRF-nnn or main:red"}
	}
	drifted: {
		latest_finding: _is.driftRecord
		blocker: {match: "drift:\(_drift)", want: "drift:DRF-nnn"}
		resume_at: _is.replan
	}
	done: {
		worktree: {match: "merged|\(_path)", want: "merged or an absolute path"}
		blocker:   _is.empty
		resume_at: _is.empty
	}
	retired: {
		worktree:       _is.discarded
		latest_finding: _is.driftRecord
		blocker:        _is.empty
		resume_at:      _is.empty
		replaced_by: {match: "none|\(_taskList)", want: "task ids with commas, or none"}
	}
	(_unretired): replaced_by: _is.empty
}
