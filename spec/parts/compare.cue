package parts

import (
	"list"
	"strings"
)

// The arguments of git.changes with which a stage looks at the worktree.
_Comparison: {
	#given:   _ // job, settings and vars
	#stages:  _
	#index:   int
	#again:   bool
	#classes: _
	#ignore:  _

	let job = #given.job
	let proof = #given.settings.proof
	out: {
		dir:      job.worktree
		branch:   job.branch
		base:     job.base
		upstream: job.into
		ignore:   #ignore
		made:     #given.vars.created_as
		sets:     #classes
		inline: (#Inline & {settings: #given.settings}).out
		most: 1000
		unwanted: [
			"outside", "guarded",
			for class, _ in _className if !#again && !list.Contains(#stages[#index].differ, class) {class},
		]
		if #index == len(#stages)-1 {outward: {files: proof.manifests, patterns: proof.paths}}
		if #index > 0 {
			let before = #given.vars.evidence[#stages[#index-1].name]
			since: {base: before.base, tree: before.tree}
		}
	}
}

// The changes that a stage needs, and does not have. A mixed file can stand for either class.
_Lacks: {
	#diff:     _
	#stages:   _
	#index:    int
	#worktree: string

	let stage = #stages[#index]
	let mixed = {
		source: [if #index > 0 {#diff.since.mixed.text}, #diff.sets.mixed.text][0]
		tests: #diff.sets.programs.text
	}
	lines: [
		for class in stage.needs if #diff.sets[class].text+mixed[class] == "" {
			"\(stage.name) needs a change to \(_className[class]), and \(#worktree) has none"
		},
	]
}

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
		if #diff.sets.outside.text == "" {
			files: #diff.sets.guarded
			why:   "protected, and not named by the surface"
			or: [if #outside != "" {#outside}]
		},
		for class, words in _className if !#again && !list.Contains(stage.differ, class) {
			files: #diff.sets[class]
			why:   "\(words) may not change at \(stage.name)"
			or: [if class == "source" {"keep a copy of them until \(stage.name) is proved"}]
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
