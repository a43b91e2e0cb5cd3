package rune

import (
	"list"
	"strings"
)

// Ids are never given twice: the counter is shared, and starts above every id in a file.
IDsInUse: {
	#dir:    string
	#prefix: string
	effect:  "file.search"
	with: {
		dir: #dir
		patterns: ["*.md", "{tasks,notes,drift,decisions,findings}/**"]
		regexp: "(?i)\(#prefix)-([0-9]+)"
	}
}

NextID: {
	#prefix: string

	// The result of IDsInUse.
	#used:  _
	effect: "id.next"
	with: {counter: "rune \(#prefix)", above: #used.highest}
}

ID: {
	#prefix: string
	#n:      int
	id:      "\(#prefix)-\(strings.Repeat("0", list.Max([0, 3 - len("\(#n)")])))\(#n)"
}
