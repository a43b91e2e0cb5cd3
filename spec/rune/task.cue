package rune

import (
	"list"
	"regexp"
	"strings"
)

// A task file is read by two effects:
//
//	do: {
//		doc: {effect: "doc.markdown", with: {path: file, sections: rune.TaskSections}}
//		lists: {effect: "doc.paths", with: rune.TaskLists & {#doc: do.doc.out}}
//	}
//	let read = rune.ReadTask & {#doc: do.doc.out, #lists: do.lists.out, #id: id, #path: file}
TaskSections: [
	"goal", "context contract", "forbidden", "change surface", "steps", "check", "acceptance", "acceptance criteria",
]

TaskLists: {
	#doc: _
	let section = #doc.sections
	let surface = section["change surface"]

	// Inner items are remarks, unless an outer one is only a label such as "New:".
	let labelled = len([for i in surface.items if i.depth == 0 && i.plain =~ "^[A-Za-z]+:$" {i}]) > 0
	let bare = len(surface.items)+len(surface.tables) == 0
	files: {
		"Change surface": [
			for i in surface.items if i.depth == 0 || labelled && i.depth == 1 {i.text},
			for t in surface.tables for row in t.rows {row[t.columns[0]]},
			if bare for line in strings.Split(surface.text, "\n") if line !~ "^ *(```|~~~|---)" {line},
		]
		"Check file": [for key, value in section.check.fields if key == "file" || key == "files" {value}]
	}
	globs: forbidden: [
		for key, value in section["context contract"].fields if key == "forbidden" {value},
		for i in section.forbidden.items {i.text},
	]
}

// A task as the lifecycles keep it.
#Task: {
	id:                  string
	title:               string
	milestone:           string
	type:                string
	verification:        string
	remediation:         string
	root_cause_followup: string
	blocked_by: [...string]
	goal: string
	// The files that may change. The check's files count, except under green_baseline.
	surface: [...string]
	forbidden: [...string]
	// What the executor is to read first.
	read: [...string]
	steps: [...string]
	check: {files: [...string], command: string, assert: string, before: string, after: string}
	acceptance: [...string]
}

ReadTask: {
	#doc:   _
	#lists: _
	#id:    string
	#path:  string

	// The most files that a surface may list.
	#max_files: *5 | int

	let section = #doc.sections
	let front = {for key, value in #doc.front {(strings.ToLower(key)): value}}
	let head = Texts & {
		#from: front
		#keys: ["id", "title", "milestone", "type", "verification", "remediation", "root_cause_followup", "blocked_by"]
	}
	let blockers = [
		for word in regexp.FindAll("[^ ,;]*", strings.ToUpper(head.blocked_by), -1) if word !~ "^(|NONE|-|—)$" {word},
	]
	let checks = Texts & {#from: section.check.fields, #keys: ["command", "assert", "before", "after"]}
	let declared = #lists.lists["Change surface"]
	let context = section["context contract"]
	let toRead = [
		for key, value in context.fields if key == "read"
		for entry in [if (value & [...]) != _|_ {value}, [value]][0]
		if (Text & {#of: entry}).text !~ #"^(?i)(none|-|—|\[\]|)$"# {entry},
	]

	task: {
		id:                  strings.ToUpper(head.id)
		title:               strings.Join(strings.Fields(head.title), " ")
		milestone:           strings.ToUpper(head.milestone)
		type:                strings.ToLower(head.type)
		verification:        strings.ToLower(head.verification)
		remediation:         strings.ToLower(head.remediation)
		root_cause_followup: regexp.ReplaceAll("^NONE$", strings.ToUpper(head.root_cause_followup), "none")
		blocked_by: [for id in blockers if id =~ TaskID {id}]
		goal: section.goal.text
		surface: [
			for file in declared {file},
			for file in check.files if verification != "green_baseline" && !list.Contains(declared, file) {file},
		]
		forbidden: #lists.lists.forbidden
		read: [
			for entry in toRead {
				if (entry & {}) != _|_ {strings.Join([for k, v in entry {"\(k): \((Text & {#of: v}).text)"}], ", ")}
				if (entry & {}) == _|_ {(Text & {#of: entry}).text}
			},
		]
		steps: [for i in section.steps.items if i.depth == 0 {i.text}]
		check: {
			files:   #lists.lists["Check file"]
			command: checks.command
			assert:  checks.assert
			before:  checks.before
			after:   checks.after
		}
		acceptance: [for name in ["acceptance", "acceptance criteria"] for i in section[name].items {i.text}]
	}

	let faults = [
		if len(#doc.front) == 0 {"it has no front matter between --- lines"},
		for key in ["id", "title", "type", "verification"] if task[key] == "" {"the front matter has no \(key)"},
		if task.id != #id {"its id is \(task.id), not \(#id)"},
		for id in blockers if id !~ TaskID {"blocked_by holds \(id), which is no task id"},
		for s in [context, section.check] if s.problem != "" {"\(s.heading): \(s.problem)"},
		if #lists.problem != "" {#lists.problem},
		if len(declared) == 0 {"no file is listed under a Change surface heading"},
		if len(declared) > #max_files {
			"the Change surface lists \(len(declared)) files, and the limit is \(#max_files)"
		},
		for file in task.surface if file =~ "^[.](rune|git)(/|$)" {"\(file) cannot be part of a change"},
		for file in #lists.matched if list.Contains(task.surface, file) {
			"\(file) is both in the surface and forbidden"
		},
		if context.text =~ "(?im)^[^a-z]*forbidden" && context.fields.forbidden == _|_ && !section.forbidden.found {
			"the forbidden paths cannot be read: list them under a line `forbidden:`"
		},
		for name in #doc.names if name =~ "context|forbid" && !context.found && !section.forbidden.found {
			"the heading \"\(name)\" is not read: call it Context contract"
		},
		if task.check.command == "" {"no `command:` line is under a Check heading"},
		if (section.check.fields.command & string) == _|_ {
			"the Check command is not one shell line: put it in backticks"
		},
		if section.check.fields.file == _|_ && section.check.fields.files == _|_ {
			"no `file:` line is under the Check heading"
		},
	]

	// The file and why it cannot be used, or "". The pairing of type and verification is left to the caller.
	problem: [if !#doc.ok {#doc.problem}, for fault in faults {"\(#path): \(fault)"}, ""][0]
}
