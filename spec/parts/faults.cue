package parts

import (
	"list"
	"strings"
)

// What a stage's check finds wrong, in words.

// The changed files that a stage does not allow: a line for each kind, and those of them that are new.
_Breaches: {
	#diff:    _
	#stages:  _
	#index:   int
	#again:   bool
	#outside: string

	let stage = #stages[#index]
	let kinds = [
		{files: #diff.sets.outside, why: "outside the surface", or: [if #outside != "" {#outside}]},
		for class, words in _className if !#again && !list.Contains(stage.differ, class) {
			files: #diff.sets[class]
			why:   "\(words) may not change at \(stage.name)"
			or: ["set them aside with `git stash -u`"]
		},
		for class in stage.frozen if #index > 0 let before = #stages[#index-1] {
			files: #diff.since[class]
			why:   "\(_className[class]) may not change after \(before.name)"
			or: [if before.again {"step `\(before.name)` again"}]
		},
	]
	lines: [
		for k in kinds if k.files.text != "" {
			strings.Join(["\(k.why): \(k.files.text); undo those changes", for way in k.or {way}], ", or ")
		},
	]
	added: list.Concat([for k in kinds {k.files.added}])
}

// What is wrong with the result of one of a stage's commands.
_Faults: {
	#what:    string
	#result:  _
	#claimed: _
	#expect:  string

	let miss = (#Miss & {result: #result, want: #claimed.want, expect: #expect}).out
	lines: [
		if len(#result.modified) > 0 {
			"files changed while the \(#what) ran: \(strings.Join(#result.modified, ", ")); " +
			"delete any that are its output, and step `\(#claimed.name)` again"
		},
		if miss != "" {"the \(#what) \(miss)\((#Output & {result: #result}).out)"},
	]
}

// Says that a worktree had to be made again.
_Remade: {
	job:  _
	vars: _
	out: strings.Join([
		"the worktree \(job.worktree) was gone, and has been made again from the branch \(job.branch)",
		if vars.proved != "" {
			"to get its files back as they were at \(vars.proved), " +
			"run there: git restore --source=\(vars.evidence[vars.proved].tree) ."
		},
	], "; ")
}
