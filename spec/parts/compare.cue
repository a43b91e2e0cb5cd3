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

	#ended: _ // the cycles that this builds on

	#prior: _ // the proof of this stage that this one replaces, or {}

	let job = #given.job
	let proof = #given.settings.proof
	out: {
		dir:      job.worktree
		branch:   job.branch
		base:     job.base
		upstream: job.into
		ignore:   #ignore
		made:     #given.vars.created_as
		sets: {#classes, if (_Unbound & {#of: #stages}).out {(_Prose & {#job: job}).out}}
		inline: (#Inline & {settings: #given.settings}).out
		if job.only_docs {
			comments: {
				languages: [for _, language in proof.comments {language}]
				of: "code"
				leave: ["code", "source", "undocumented"]
			}
		}
		most: 1000
		unwanted: [
			"outside", "guarded",
			for class, _ in _className
			if !#again && len(#ended) == 0 && !list.Contains(#stages[#index].differ, class) {class},
		]
		if len(#ended) > 0 {
			let finished = #ended[len(#ended)-1][#stages[len(#stages)-1].name]
			round: {base: finished.base, tree: finished.tree}
		}
		if #index == len(#stages)-1 {outward: {files: proof.manifests, patterns: proof.paths}}
		if #index > 0 {
			let before = #given.vars.evidence[#stages[#index-1].name]
			since: {base: before.base, tree: before.tree}
		}
		if #index == 0 && #prior.tree != _|_ {since: {base: #prior.base, tree: #prior.tree}}
	}
}

// Whether a mode lets tests and production code change together, with no failure first.
_Unbound: {
	#of: _
	let last = #of[len(#of)-1]
	out: !list.Contains([for s in #of {s.want}], "fail") &&
		list.Contains(last.differ, "tests") && list.Contains(last.differ, "source")
}

// The changes that a stage needs, and does not have. A mixed file can stand for either class.
_Lacks: {
	#diff:     _
	#stages:   _
	#index:    int
	#worktree: string

	let stage = #stages[#index]
	let sets = *#diff.round.sets | #diff.sets
	let mixed = {
		source: [if #index > 0 {#diff.since.mixed.text}, sets.mixed.text][0]
		tests: sets.programs.text
	}
	lines: [
		if list.Contains(stage.needs, "anything") && len(#diff.paths) == 0 {
			"\(stage.name) needs a change, and \(#worktree) has none"
		},
		for class in stage.needs if class != "anything" if sets[class].text+mixed[class] == "" {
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
	#cures:   _

	#aside:  bool // whether the worker may ask for that
	#branch: string

	let stage = #stages[#index]
	let sets = *#diff.round.sets | #diff.sets
	let strays = list.Concat([
		#diff.sets.outside.paths,
		[for file in #diff.sets.guarded.paths if !list.Contains(#diff.sets.outside.paths, file) {file}],
	])
	let widen = [
		if #outside != "" {#outside},
		if #cures.surface != _|_ {"run: \((_Widen & {#cure: #cures.surface, #files: strays}).out)"},
	]
	let another = "start a task of another type with from=\(#branch)"
	let kinds = [
		if (*#diff.sets.undocumented.text | "") != "" {
			{files: #diff.sets.undocumented, why: "only documentation may change", or: [another]}
		},
		if (*#diff.sets.undocumented.text | "") == "" {
			if #diff.sets.outside.text != "" {files: #diff.sets.outside, why: "outside the surface", or: widen}
			if #diff.sets.outside.text == "" {
				{files: #diff.sets.guarded, why: "protected, and not named by the surface", or: widen}
			}
		},
		for class, words in _className if !#again && !list.Contains(stage.differ, class) {
			files: sets[class]
			why:   "\(words) may not change at \(stage.name)"
			or: [
				if #aside && class == "source" {"step `\(stage.name)` with aside=true, which proves it without them"},
				if !#aside && class == "source" && #index < len(#stages)-1 {
					"keep a copy of them until \(stage.name) is proved"
				},
				if #cures.message != _|_ && (class == "tests" || #index == len(#stages)-1) {another},
			]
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
