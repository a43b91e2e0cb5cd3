package lifecycle

import (
	"list"

	"github.com/machine/machine/spec/rune"
)

// A project need not have a ledger.
_readLedger: {effect: "doc.markdown", with: {path: _project.ledger, sections: ["", "ledger", "tasks"]}}

// What the ledger says, from the result of that.
_ledger: {
	#doc: _
	#ids: [...string]

	let tasks = #doc.sections.tasks
	let tables = [for t in tasks.tables if list.Contains(t.columns, "id") && list.Contains(t.columns, "status") {t}]

	// The rows of each of the ids, and whether they show it as done.
	for id in #ids
	let own = [
		for t in tables for row in t.rows if row.id =~ "(?i)\\b\(id)\\b" {
			status: (_word & {#of: row.status}).word
			attempts: *row.attempts | ""
		},
	] {
		rows: (id): own
		done: (id): len(own) > 0 && len([for row in own if row.status != "done" {row}]) == 0
	}

	let head = {#doc.front, #doc.sections[""].fields, #doc.sections.ledger.fields}
	let schema = (rune.Texts & {#from: head, #keys: ["schema"]}).schema
	problem: [
		if #doc.exists && !#doc.ok {#doc.problem},
		if schema !~ "^2?$" {"\(_project.ledger): its schema is \(schema), and only 2 can be read"},
		if #doc.exists && len(tables) == 0 && (!tasks.found || tasks.text =~ "T-[0-9]") {
			"\(_project.ledger): no table with the columns id and status is under a Tasks heading"
		},
		"",
	][0]
}

// The key main may stand under any heading, and any value but green counts as red.
_findRed: {
	effect: "file.search"
	with: {
		dir: _project.dir
		patterns: ["ledger.md"]
		regexp: #"(?im)^[ \t*_`+-]*main[*_` ]*:[ \t*_`"']*[^g\s*_`"']"#
	}
}

_ledgerRed: "Main is not green, so nothing starts or lands until a person writes `main: green` in \(_project.ledger)"
