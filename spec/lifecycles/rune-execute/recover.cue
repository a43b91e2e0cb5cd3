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
	let last = _stages[len(_stages)-1].name
	let records = [for s in _stages for stage, record in past.stages if stage == s.name {name: stage, record}]
	let observed = [for r in records if r.name != last && r.tree != "" {r}]

	// Work is lost if the records speak of some, and the worktree has none.
	let own = do.work.out
	let empty = own.problem == "" && own.sets.surface.text == ""
	let otherTrees = [for r in records if r.tree != own.tree {r.tree}]
	let lost = empty && len(past.ticks)+len(otherTrees) > 0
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
				inline: (parts.#Inline & {"settings": settings}).out

				// It is a problem if git no longer has this tree.
				for i, r in observed if i == len(observed)-1 {since: {base: r.base, tree: r.tree}}
			}
		}
		restart: {
			effect: "file.append"
			when:   lost
			with: {
				path: _files.progress
				fields: [
					{restarted: "\(_today) - the work recorded above is not in the worktree"},
					{attempt: vars.attempt},
				]
			}
		}
	}

	let whole = do.changes.out
	let standing = [if !lost && whole.problem == "" for r in observed {r.name}]
	let saved = [if lost for tree in otherTrees if tree != "" {tree}]
	let found = {
		opened: true
		evidence: {
			for name in standing let r = past.stages[name] {(name): {base: r.base, tree: r.tree, runs: []}}
		}
		if len(standing) > 0 {proved: standing[len(standing)-1]}
		ticks: [if !lost for n in past.ticks {n}]
		ticked: [if lost {""}, past.ticked][0]
		inherited: own.problem != "" || whole.problem != "" && !empty || whole.sets.source.text != ""
		brief: strings.Join([
			if past.finding != "" {past.finding},
			for line in past.notes {line},
			if past.published != "" {"Read the last published range: git diff \(past.published)"},
			if own.sets.surface.text != "" {"Inspect the work that is there already: \(own.sets.surface.text)"},
			if own.sets.outside.text != "" {
				"Changed outside the surface, so it cannot be published: \(own.sets.outside.text)"
			},
			if empty && vars.diagnosis != "" {"The branch holds only the diagnosis."},
			if len(saved) > 0 {
				"Earlier work is not in the worktree. " +
				"To get it back, run there: git restore --source=\(saved[len(saved)-1]) ."
			},
		], "\n")
	}

	// The first stage without a proof is tried at once if it is on record, and there is work to try.
	// The record of the last stage must be of these very files, and not rejected since.
	let due = [for s in _stages if !list.Contains(standing, s.name) {s.name}]
	let replays = [
		for r in records if r.name == due[0] && !empty && own.problem == ""
		if r.name != last || past.finding == "" && list.Contains(["", own.tree], r.tree) {r},
	]
	next: [
		for mode, m in settings.modes for s in m.stages {
			when: len(replays) > 0 && vars.task.verification == mode && due[0] == s.name
			to:   "\(mode).\(s.name).check"
			set: {found, expect: replays[0].expect, on_record: true}
		},
		{to: "proving", set: found},
	]
}
