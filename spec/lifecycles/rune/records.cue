package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// A branch that holds the run if a file is there and cannot be read. #file is a reader's result.
_unreadable: {
	#file: _
	when:  #file.exists && !#file.ok
	deny:  "\(#file.problem); put the file right, then run `machine step \(run.id)`"
}

// The attempts in a verify or landing record, from the result of doc.records.
_attempts: {
	#doc: _

	// The attempt in hand.
	#this: *0 | int

	blocks: [for b in #doc.blocks if b.name == "attempt" {b}]
	let numbers = [for b in blocks {b.number}]
	highest: list.Max([0, for n in numbers {n}])
	// The fields of the last block, and of each block of the attempt in hand.
	last: [{}, for b in blocks {b.fields}][len(blocks)]
	own: [for b in blocks if b.number == #this {b.fields}]
	// Why the attempt in hand cannot be added.
	clashes: [
		if !list.UniqueItems(numbers) {"repeats an attempt's number"},
		if highest >= #this {"has attempt \(highest) already, and this is attempt \(#this)"},
	]
}

_idsInUse: rune.IDsInUse & {#dir: _project.dir}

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

// A branch on the result of that. A record that cannot be read might name the task.
_unreadDrift: {
	#found: _
	when:   len(#found.problems) > 0
	deny:   "\(#found.problems[0]); put the file right, then run `machine step \(run.id)`"
}
