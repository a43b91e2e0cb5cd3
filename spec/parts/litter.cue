package parts

import (
	"list"
	"strings"
)

// The files that the commands have made, which are no part of the work.
_Litter: {
	// The results of the checks so far, and the vars.
	#results: [...]
	#known: _

	// Files that a command once made, and that now hold something else or are fixtures; and a run without them.
	#edited: [...string]
	#fixtures: [...string]
	#probe?: _
	#declared: [...string]

	// One is the worker's if a run now leaves it out. So is an edited one that the surface names,
	// or that a run leaves as it first was.
	doubtful: list.Concat([#edited, #fixtures])
	let adopted = [
		if #probe != _|_ for file in doubtful let again = *#probe.made[file] | ""
		let meant = list.Contains(#declared, file) || again == #known.created_as[file]
		if again == "" || meant && list.Contains(#edited, file) {file},
	]
	let fresh = [
		for r in #results for file in r.created
		if !list.Contains(adopted, file) && !list.Contains(#known.created, file) {file},
	]
	let first = [for i, file in fresh if !list.Contains(list.Take(fresh, i), file) {file}]

	paths: [for file in #known.created if !list.Contains(adopted, file) {file}, for file in first {file}]
	digests: {
		for file, digest in #known.created_as if !list.Contains(adopted, file) {(file): digest}
		for file in first let all = [for r in #results if r.made[file] != _|_ {r.made[file]}] if len(all) > 0 {
			(file): all[0]
		}
	}
	lines: [
		if len(first) > 0 {
			let more = [if len(first) > 20 {" and \(len(first)-20) more"}, ""][0]
			"made by the commands, and never committed: \(strings.Join(list.Take(first, 20), ", "))\(more)"
		},
	]
}
