package rune

import (
	"list"
	"regexp"
	"strings"
)

// What Reading finds, as fields of vars.
Vars: {
	task?: #Task
	// As globs: the surface, its tests, and a script in it that is no test although the check runs it.
	surface: [...string]
	tests: [...string]
	source: [...string]
	// A file that is both the check's and all that there is to change.
	mixed: [...string]
	oracle: *"" | string
	known_red: [...string]
}

// A state that reads a task and the oracle. Add its branches, which read #found.
Reading: {
	#of: {root: string, id: string, settings: _}

	let policy = #of.settings
	let file = (Files & {#root: #of.root, #id: #of.id}).task
	let config = (Project & {#root: #of.root}).config
	let read = ReadTask & {
		#doc:       do.doc.out
		#lists:     do.lists.out
		#id:        #of.id
		#path:      file
		#max_files: policy.max_files
	}
	let contract = read.task
	let suite = ReadOracle & {#doc: do.yaml.out, #path: config}
	do: {
		doc: {effect: "doc.markdown", with: {path: file, sections: TaskSections}}
		lists: {effect: "doc.paths", with: TaskLists & {#doc: do.doc.out}}
		surface: {effect: "file.stat", with: {dir: #of.root, paths: do.lists.out.lists["Change surface"]}}
		tests: {
			effect: "doc.paths"
			with: {
				files: surface: [for name in contract.surface {"`\(name)`"}]
				globs: tests: [for glob in policy.tests {"`\(glob)`"}]
			}
		}
		inline: {
			effect: "doc.paths"
			with: {
				files: check: [for name in contract.check.files {"`\(name)`"}]
				globs: inline: [for _, language in policy.proof.inline for glob in language.files {"`\(glob)`"}]
			}
		}
		yaml: {effect: "doc.yaml", with: path: config}
		checkLine: {
			effect: "shell.programs"
			with: {
				lines: [contract.check.command]
				interpreters: policy.scripts.interpreters
				wrappers:     policy.scripts.wrappers
			}
		}
		oracleLine: {effect: "shell.programs", with: lines: [suite.command]}
	}

	let types = [for type, _ in policy.pairs {type}]
	let others = [for name in contract.surface if !list.Contains(contract.check.files, name) {name}]
	let otherTests = [for name in do.tests.out.matched if list.Contains(others, name) {name}]

	// A check's file holds production code too if it has inline tests, or there is no other file to change.
	let unusual = [for name in contract.check.files if !list.Contains(do.tests.out.matched, name) {name}]
	let split = [for name in unusual if list.Contains(do.inline.out.matched, name) {name}]
	let sole = [
		if len(others) == 0 && contract.type != "characterization"
		for name in unusual if !list.Contains(split, name) && list.Contains(contract.surface, name) {name},
	]
	let pure = [for name in contract.check.files if !list.Contains(list.Concat([split, sole]), name) {name}]
	#found: {
		// Why the task, or the oracle, cannot be used.
		task_faults: [
			if read.problem != "" {read.problem},
			if !list.Contains(types, contract.type) {
				"\(file): type \(contract.type) is none of \(strings.Join(types, ", "))"
			},
			for type, mode in policy.pairs if type == contract.type && mode != contract.verification {
				"\(file): type \(type) takes verification \(mode), not \(contract.verification)"
			},
			for entry in do.surface.out.files if entry.kind == "dir" {
				"\(file): \(entry.path) is a folder; the surface names each file"
			},
			if do.checkLine.out.problem != "" {"\(file): \(do.checkLine.out.problem)"},
		]
		oracle_faults: [
			if suite.problem != "" {suite.problem},
			if do.oracleLine.out.problem != "" {"\(config): \(do.oracleLine.out.problem)"},
			if len(suite.known_red) > 0 && len(policy.failures) == 0 {
				"\(config) has known_red, which needs patterns in settings.failures"
			},
		]
		// The SHA-256 of the task file.
		hash: do.doc.out.hash
		vars: {
			task:      contract
			oracle:    suite.command
			known_red: suite.known_red
			surface: (_exactly & {#files: contract.surface}).globs
			tests: (_exactly & {#files: list.Concat([pure, otherTests])}).globs
			mixed: (_exactly & {#files: sole}).globs
			// A script that is all there is to change cannot be frozen as a test.
			source: [
				if len(others) == 1 && contract.type != "characterization"
				for glob in (_exactly & {#files: others}).globs if list.Contains(do.checkLine.out.files, glob) {glob},
			]
		}
	}
}

// Globs that match only the given files.
_exactly: {
	#files: [...string]
	globs: [for file in #files {regexp.ReplaceAll(#"[\[{}?]"#, file, #"\$0"#)}]
}

// What a task adds to parts.#Job. A characterization edits only tests, so no file of it is mixed.
#Classing: {
	settings: _
	vars:     _
	out: {
		surface: vars.surface
		source:  vars.source
		tests:   vars.tests
		carry:   settings.carry
		let mixes = vars.task.type != "characterization"
		programs: vars.mixed
		declared: [if mixes for glob in vars.surface {glob}]
		manifests: [if mixes for glob in settings.proof.manifests {glob}]
		configs: [if mixes for glob in settings.proof.configs {glob}]
	}
}
