package execute

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

// A stage that this program recorded stands, as long as its tree is still in the repository.
// Any other claim, and the last stage always, is run again before it counts.
states: recovering: {
	doc: "Works out where earlier attempts left the work."
	let past = vars.past
	let own = do.work.out
	let whole = do.changes.out
	let last = _stages[len(_stages)-1].name
	do: {
		work: {effect: "git.changes", with: _ownWork}
		changes: {
			effect: "git.changes"
			with: {
				dir:      vars.worktree
				base:     vars.base
				upstream: vars.into
				ignore:   _ignore
				sets: (parts.#Classes & {job: _job, "vars": vars}).out
				if len(_observed) > 0 {since: {base: _newest.base, tree: _newest.tree}}
			}
		}
		restart: {
			effect: "file.append"
			when:   _lost
			with: {path: _files.progress, fields: [{restarted: "\(_today) - the work recorded above is not in the worktree"}, {attempt: vars.attempt}]}
		}
	}

	_observed: [for s in _stages if s.name != last if past.stages[s.name] != _|_ if past.stages[s.name].tree != "" {s.name}]
	_newest: past.stages[_observed[len(_observed)-1]]
	_empty:  own.problem == "" && own.sets.surface.text == ""
	_lost: _empty && len(past.ticks)+len([for _, record in past.stages if record.tree != own.tree {record}]) > 0
	_standing: [if !_lost && whole.problem == "" for stage in _observed {stage}]
	// The first stage without a proof.
	_due: [for s in _stages if !list.Contains(_standing, s.name) {s.name}][0]
	_replay: [
		if past.stages[_due] != _|_ {
			!_empty && own.problem == "" && (_due != last || past.finding == "" && list.Contains(["", own.tree], past.stages[_due].tree))
		},
		false,
	][0]
	_trees: [for s in _stages if past.stages[s.name] != _|_ if past.stages[s.name].tree !~ "^(|\(own.tree))$" {past.stages[s.name].tree}]

	_found: {
		opened: true
		evidence: {for stage in _standing {(stage): {base: past.stages[stage].base, tree: past.stages[stage].tree, runs: []}}}
		proved: [if len(_standing) > 0 {_standing[len(_standing)-1]}, ""][0]
		expect: [if _replay {past.stages[_due].expect}, ""][0]
		ticks: [if !_lost for n in past.ticks {n}]
		inherited: own.problem != "" || whole.problem != "" && !_empty || whole.sets.source.text != ""
		brief: strings.Join([
			if past.finding != "" {past.finding},
			for line in past.notes {line},
			if past.published != "" {"Read the last published range: git diff \(past.published)"},
			if own.sets.surface.text != "" {"Inspect the work that is there already: \(own.sets.surface.text)"},
			if own.sets.outside.text != "" {"Changed outside the surface, so it cannot be published: \(own.sets.outside.text)"},
			if _empty && vars.diagnosis != "" {"The branch holds only the diagnosis. Its test is written: see it fail afresh before you edit."},
			if _lost && len(_trees) > 0 {"Earlier work is not in the worktree. To get it back, run there: git restore --source=\(_trees[len(_trees)-1]) ."},
		], "\n")
	}

	next: [
		for mode, m in settings.modes for s in m.stages {
			when: _replay && vars.task.verification == mode && _due == s.name
			to:   "\(mode).\(s.name).check"
			set:  _found
		},
		{to: "proving", set: _found},
	]
}
