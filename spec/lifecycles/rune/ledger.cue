package lifecycle

import (
	"list"
	"regexp"
	"strconv"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// A project need not have a ledger.
states: consulting: rune.Standing & {
	doc: "Reads the ledger, and finds out what has landed."
	let ids = list.Concat([[input.task], vars.task.blocked_by])
	#of: {root: _main, into: vars.into, rows: id: strings.Join(ids, "|"), "ids": ids}
	#found: _

	let row = *#found.rows[input.task] | {attempts: "d0/e0/v0/l0", failures: "0", blocked_by: ""}
	let status = *#found.status[input.task] | "pending"
	let counts = [for n in regexp.FindAll("[0-9]+", row.attempts, -1) {strconv.Atoi(n)}]
	let needs = (rune.TaskIDs & {#in: "\(strings.Join(vars.task.blocked_by, " ")) \(row.blocked_by)"}).ids
	next: [
		{when: #found.problem != "", deny: #found.problem},
		{
			// Once it has run, a commit that someone has merged by hand is still verified.
			when: vars.executor == "" && #found.landed[input.task] != _|_
			deny: "\(input.task) has landed already: \(#found.landed[input.task])"
		},
		{
			when: status != "pending"
			deny: "\(_project.ledger) shows \(input.task) as \(status) \(row.attempts), and only a pending task " +
				"starts; if nobody is at work on it and it is fit to start, make its row pending"
		},
		{
			to: "admitting"
			set: {
				keeps: settings.write_ledger && #found.exists
				red:   #found.red
				undone: [for id in needs if #found.landed[id] == _|_ {id}]
				listed: [for id in needs if #found.rows[id] != _|_ {id}]
				for i, count in ["d", "e", "v", "l"] {(count): list.Max([vars[count], counts[i]])}
				failures: list.Max([vars.failures, strconv.Atoi(row.failures)])
			}
		},
	]
}

_ledgerRed: "Main is not green, so nothing starts or lands until a person writes `main: green` in \(_project.ledger)"
