package parts

import (
	"list"
	"strings"
)

// Finds the scripts that a job's commands run. Put scripts and programs in a do under those names,
// give that as done, and set found.
#Scripts: {
	job:      _
	settings: _
	done:     _
	let literal = [for glob in job.declared {strings.TrimPrefix(glob, "./")}]
	let reading = {interpreters: settings.scripts.interpreters, wrappers: settings.scripts.wrappers}
	scripts: {
		reading
		lines: [job.check, job.oracle, job.own_oracle, for line in settings.commands {line}]
		reads: settings.scripts.reads
	}
	// Whether the surface names one of them, which makes programs needed.
	names_one: len([for file in *done.scripts.out.named | [] if list.Contains(literal, file) {file}]) > 0
	programs: {reading, lines: [job.check, job.oracle, job.own_oracle]}
	found: {
		scripts: done.scripts.out.files
		mixed_programs: list.Concat([
			job.programs,
			[for file in *done.programs.out.named | [] if list.Contains(literal, file) {file}],
		])
	}
}
