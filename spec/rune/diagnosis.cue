package rune

import (
	"list"
	"strings"
)

// Why a bug's diagnosis, as ReadProgress gives it, does not fit the task.
CheckDiagnosis: {
	#diagnosis: _
	#task:      _

	// The files that doc.paths reads in its check_file, and whether the task's branch holds its commit.
	#files: [...string]
	#held: bool

	let diagnosed = strings.Join(strings.Fields(#diagnosis.check_command), " ")
	let planned = strings.Join(strings.Fields(#task.check.command), " ")
	faults: [
		if #diagnosis.diagnosis == "" {"there is no diagnosis"},
		if #diagnosis.diagnosis !~ #"^(?i)reproduced\b"# {
			"the last diagnosis is \(#diagnosis.diagnosis), not reproduced"
		},
		if diagnosed != planned {
			"check_command is `\(#diagnosis.check_command)`, and the task's is `\(#task.check.command)`"
		},
		if list.SortStrings(#files) != list.SortStrings(#task.check.files) {
			"check_file is \(#diagnosis.check_file), and the task's is \(strings.Join(#task.check.files, ", "))"
		},
		if !#held {"the branch task/\(#task.id) does not hold diagnosis_commit \"\(#diagnosis.diagnosis_commit)\""},
	]
}
