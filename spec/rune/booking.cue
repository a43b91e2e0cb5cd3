package rune

import (
	"regexp"
	"strings"
)

// The effect that edits the ledger. If it cannot, the run is held until it is stepped again.
Book: {
	#root: string
	#run:  string
	#edits: [...]

	// The effect's own result.
	#out: _

	let root = #root
	effect: "doc.register"
	with: {path: (Project & {#root: root}).ledger, form: Ledger, edits: #edits}
	then: [{when: #out.problem != "", deny: "\(#out.problem); put the file right, then run `machine step \(#run)`"}]
}

// The cells of a task that has no row yet.
NewRow: {
	#id: string
	#task: {title: string, milestone: string, ...}
	#needs: [...string]

	id:         #id
	milestone:  #task.milestone
	title:      strings.Replace(#task.title, "|", "/", -1)
	status:     "pending"
	blocked_by: strings.Join(#needs, ",")
	attempts:   "d0/e0/v0/l0"
	failures:   "0"
	resume_at:  "fresh"
}

// The edit that logs a dispatch, once.
Dispatch: {
	#of: {phase: string, followed: string, work: string, outcome: string}
	table: "Dispatches"
	where: {phase: #of.phase, work: #of.work, outcome: regexp.QuoteMeta(#of.outcome)}
	add: #of
}

// The edit that says what has become of a report's id.
Slot: {
	#of: {followed: string, work: string, id: string, outcome: string}
	table: "Dispatches"
	where: {phase: "report-slot", outcome: "\\w+ \(#of.id)\\b.*"}
	set: outcome: #of.outcome
	add: {phase: "report-slot", followed: #of.followed, work: #of.work}
}

// The task ids in a text, each once.
TaskIDs: {
	#in: string
	let words = regexp.FindAll("[A-Z0-9-]*", strings.ToUpper(#in), -1)
	ids: [for id, _ in {for word in words if word =~ TaskID {(word): true}} {id}]
}
