package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// A project need not have a ledger.
_readLedger: {effect: "doc.markdown", with: {path: _project.ledger, sections: ["", "ledger", "tasks"]}}

// The key main may stand under any heading, and any value but green counts as red.
_findRed: {
	effect: "file.search"
	with: {dir: _project.dir, patterns: ["ledger.md"], regexp: #"(?im)^[ \t*_`+-]*main[*_` ]*:[ \t*_`"']*[^g\s*_`"']"#}
}

// What the ledger says, from the results of those two.
_ledger: {
	#doc: _
	#red: _

	let tasks = #doc.sections.tasks
	let schema = (rune.Texts & {#from: {#doc.front, #doc.sections[""].fields, #doc.sections.ledger.fields}, #keys: ["schema"]}).schema
	let tables = [for t in tasks.tables if list.Contains(t.columns, "id") && list.Contains(t.columns, "status") {t}]

	rows: [for t in tables for row in t.rows {row}]
	red: len(#red.paths) > 0
	problem: [
		if #doc.exists && !#doc.ok {#doc.problem},
		if schema !~ "^2?$" {"\(_project.ledger): its schema is \(schema), and only 2 can be read"},
		if #doc.exists && len(tables) == 0 && (!tasks.found || tasks.text =~ "T-[0-9]") {
			"\(_project.ledger): no table with the columns id and status is under a Tasks heading"
		},
		"",
	][0]
}

// A cell or a value without its markup and remarks, in lower case.
_word: {
	#of: string
	word: [for w in strings.Fields(strings.ToLower(#of)) {strings.Trim(w, "*`_.,")}, ""][0]
}

// The attempts in a verify or landing record, from the result of doc.records.
_attempts: {
	#doc: _

	// The attempt that is about to be recorded.
	#next: *0 | int

	blocks: [for b in #doc.blocks if b.name == "attempt" {b}]
	numbers: [for b in blocks {b.number}]
	highest: list.Max([0, for n in numbers {n}])
	// The fields of the last one.
	last: [{}, for b in blocks {b.fields}][len(blocks)]
	clash: [
		if !list.UniqueItems(numbers) {"repeats an attempt's number"},
		if highest >= #next {"has attempt \(highest) already, and this is attempt \(#next)"},
		"",
	][0]
}

// The first of some readers' results that is a file which cannot be read, or "".
_unreadable: {
	#docs: _
	problem: [for found in #docs if found.exists && !found.ok {"\(found.problem); put the file right, then run `machine step \(run.id)`"}, ""][0]
}

// Ids are never given twice: the counter is shared, and starts above every id in a file.
_idsInUse: {
	#prefix: string
	effect:  "file.search"
	with: {dir: _project.dir, patterns: ["*.md", "{tasks,notes,drift,decisions,findings}/**"], regexp: "(?i)\(#prefix)-([0-9]+)"}
}
_nextID: {
	#prefix: string
	#used:   _
	effect:  "id.next"
	with: {counter: "rune \(#prefix)", above: #used.highest}
}
_id: {
	#prefix: string
	#n:      int
	id:      "\(#prefix)-\(strings.Repeat("0", list.Max([0, 3 - len("\(#n)")])))\(#n)"
}

// Finds the drift records that name this task under invalidates.
_findDrift: {
	effect: "file.search"
	with: {
		dir: "\(_project.dir)/drift"
		patterns: ["DRF-*.md"]
		regexp: #"(?im)^\W*invalidates\W*:.*(\n\s*[-*+] [^:\n]*)*\b\#(input.task)\b"#
	}
}
_frozenBy: {
	#found: _
	ids: [for file in #found.paths let id = strings.TrimSuffix(file, ".md") if !list.Contains(vars.overruled, id) {id}]
}
