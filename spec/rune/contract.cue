package rune

import (
	"list"
	"regexp"
	"strings"

	"github.com/machine/machine/spec/agents"
	"github.com/machine/machine/spec/verify"
)

// The settings of an executor.
Settings: {
	verify.Settings

	// A shell line that prepares a fresh checkout.
	setup: *"" | string
	// The most files that a task's surface may list.
	max_files: *5 | int & >0
	// For machine drive: a shell line for each stage, or for "default".
	workers: [string]: string
	// For machine hook.
	hooks: agents.Settings
}

// What Reading finds, as fields of vars.
Vars: {
	task?: #Task
	// As globs: the surface, its tests, and a script in it that is no test although the check runs it.
	surface: [...string]
	tests: [...string]
	source: [...string]
	oracle: *"" | string
	known_red: [...string]
}

// A state that reads a task and the oracle. Add its branches, which read #found.
Reading: {
	#of: {root: string, id: string, settings: _}

	let policy = #of.settings
	let file = (Files & {#root: #of.root, #id: #of.id}).task
	let config = (Project & {#root: #of.root}).config
	let read = ReadTask & {#doc: do.doc.out, #lists: do.lists.out, #id: #of.id, #path: file, #max_files: policy.max_files}
	let contract = read.task
	let suite = ReadOracle & {#doc: do.yaml.out, #path: config}
	let others = [for name in contract.surface if !list.Contains(contract.check.files, name) {name}]
	do: {
		doc: {effect: "doc.markdown", with: {path: file, sections: TaskSections}}
		lists: {effect: "doc.paths", with: TaskLists & {#doc: do.doc.out}}
		surface: {effect: "file.stat", with: {dir: #of.root, paths: do.lists.out.lists["Change surface"]}}
		tests: {
			effect: "doc.paths"
			with: {files: surface: [for name in contract.surface {"`\(name)`"}], globs: tests: [for glob in policy.tests {"`\(glob)`"}]}
		}
		yaml: {effect: "doc.yaml", with: path: config}
		checkLine: {effect: "shell.programs", with: {lines: [contract.check.command], interpreters: policy.scripts.interpreters, wrappers: policy.scripts.wrappers}}
		oracleLine: {effect: "shell.programs", with: lines: [suite.command]}
	}

	#found: {
		// Why the task, or the oracle, cannot be used.
		task_faults: [
			if read.problem != "" {read.problem},
			if policy.pairs[contract.type] == _|_ {
				"\(file): type \(contract.type) is none of \(strings.Join([for type, _ in policy.pairs {type}], ", "))"
			},
			for type, mode in policy.pairs if type == contract.type && mode != contract.verification {
				"\(file): type \(type) takes verification \(mode), not \(contract.verification)"
			},
			for entry in do.surface.out.files if entry.kind == "dir" {"\(file): \(entry.path) is a folder; the surface names each file"},
			if do.checkLine.out.problem != "" {"\(file): \(do.checkLine.out.problem)"},
		]
		oracle_faults: [
			if suite.problem != "" {suite.problem},
			if do.oracleLine.out.problem != "" {"\(config): \(do.oracleLine.out.problem)"},
			if len(suite.known_red) > 0 && len(policy.failures) == 0 {"\(config) has known_red, which needs patterns in settings.failures"},
		]
		// The SHA-256 of the task file.
		hash: do.doc.out.hash
		vars: {
			task:      contract
			oracle:    suite.command
			known_red: suite.known_red
			surface: (_exactly & {#files: contract.surface}).globs
			tests: (_exactly & {#files: list.Concat([contract.check.files, [for name in do.tests.out.matched if list.Contains(others, name) {name}]])}).globs
			// A script that is all there is to change cannot be frozen as a test.
			source: [for name in (_exactly & {#files: others}).globs if len(others) == 1 && list.Contains(do.checkLine.out.files, name) && contract.type != "characterization" {name}]
		}
	}
}

// Globs that match only the given files.
_exactly: {
	#files: [...string]
	globs: [for file in #files {regexp.ReplaceAll(#"[\[{}?]"#, file, #"\$0"#)}]
}

// Why a bug's diagnosis, as ReadProgress gives it, does not fit the task.
CheckDiagnosis: {
	#diagnosis: _
	#task:      _

	// The files that doc.paths reads in its check_file, and whether the task's branch holds its commit.
	#files: [...string]
	#held: bool

	faults: [
		if #diagnosis.diagnosis == "" {"there is no diagnosis"},
		if #diagnosis.diagnosis !~ #"^(?i)reproduced\b"# {"the last diagnosis is \(#diagnosis.diagnosis), not reproduced"},
		if strings.Join(strings.Fields(#diagnosis.check_command), " ") != strings.Join(strings.Fields(#task.check.command), " ") {
			"check_command is `\(#diagnosis.check_command)`, and the task's is `\(#task.check.command)`"
		},
		if list.SortStrings(#files) != list.SortStrings(#task.check.files) {
			"check_file is \(#diagnosis.check_file), and the task's is \(strings.Join(#task.check.files, ", "))"
		},
		if !#held {"the branch task/\(#task.id) does not hold diagnosis_commit \"\(#diagnosis.diagnosis_commit)\""},
	]
}
