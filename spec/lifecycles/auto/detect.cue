package lifecycle

import (
	"list"
	"strings"
)

states: detecting: {
	doc: "Looks for runs in flight. It writes nothing."
	let wanted = list.Contains(["", "in-flight", "ambiguous-runs"], input.situation)
	let live = {lifecycles: ["auto-run"], finished: false, brief: true, limit: 1}
	let here = {where: "summary.repo": vars.root}
	do: {
		// A linked worktree that has a run of its own looks no further.
		own: {effect: "run.query", when: wanted && vars.main != "" && vars.root != vars.main, with: {live, here}}
		runs: {effect: "run.query", when: wanted, with: {
			live
			if (*own.out.total | 0) > 0 {here}
			select: {ids: "id", options: {label: "id", run_id: "id", description: "summary.goal_intent"}}
		}}
		original: _originalRuns & {when: wanted}
	}
	fail: "undetected"

	// CUE copies what a let holds, so none holds the lists of all runs.
	let total = do.runs.out.total
	let newest = do.runs.out.runs[0]
	let damaged = strings.Join(list.Concat([do.runs.out.damaged, do.original.out.problems]), ", ")
	let theirs = strings.Join([for f in do.original.out.files {f.values.id}], ", ")
	let warning = [
		if damaged != "" {"Skipped, as they cannot be read: \(damaged)."},
		if theirs != "" && total > 0 {"The original auto has live runs here too: \(theirs)."},
	]
	let single = {
		situation: "in-flight"
		headline:  "\(newest.id) is in flight, at \(newest.state)."
		runs: [newest.id]
		chosen: newest.id
	}
	next: [
		{when: !wanted, to: "searching"},
		{when: total == 0 && theirs != "", to: "noticing", say: warning, set: originals: do.original.out.files},
		{when: total == 0 && vars.resuming, to: "refused", say: warning, refuse: "there is no run to continue"},
		{when: total == 0, to: "searching", say: warning},
		{
			when: total > 1
			to:   "doubting"
			say:  warning
			set: {
				situation: "ambiguous-runs"
				headline:  "\(total) runs are in flight."
				runs:      do.runs.out.selected.ids
				ambiguity: {
					kind:     "choice"
					question: "Which run should continue?"
					options:  do.runs.out.selected.options
				}
			}
		},
		{
			when: settings.idle_seconds > 0 && run.unix-newest.updated_unix > settings.idle_seconds
			to:   "doubting"
			say:  warning
			set: {single, ambiguity: {
				kind:     "choice"
				question: "\(newest.id) has been idle since \(newest.updated). Continue it?"
				options: [
					do.runs.out.selected.options[0],
					{label: "fresh", run_id: null, description: "leave it, and look for plans"},
				]
			}}
		},
		{when: input.detect, to: "stating", say: warning, set: single},
		{to: "continuing", say: warning, set: single},
	]
}

states: doubting: next: [{when: input.detect, to: "stating"}, {to: "choosing"}]

states: undetected: next: [{to: "describing", set: {
	if vars.root == "" {root: run.dir}
	plans: []
	headline: "Detection failed: \(strings.Join(strings.Fields(*run.error | ""), " "))."
}}]

states: describing: {
	doc: "The situation is raw: says what is uncommitted, and asks."
	do: status: {
		effect: "exec"
		when:   vars.main != ""
		with: {dir: vars.root, argv: ["git", "--no-optional-locks", "status", "--porcelain"]}
	}
	let known = (*do.status.out.exit | 1) == 0
	let changes = strings.Count(*do.status.out.stdout | "", "\n")
	let place = [if vars.branch != "" {"Branch \(vars.branch)"}, "The detached checkout"][0]
	let raw = {
		situation: "raw"
		headline: strings.Join([
			vars.headline,
			if known && changes == 1 {"\(place) has 1 uncommitted change."},
			if known && changes > 1 {"\(place) has \(changes) uncommitted changes."},
		], " ")
		ambiguity: {kind: "open", question: "What should we work on?", options: []}
	}
	next: [
		{when: input.detect, to: "stating", set: raw},
		{to: "asking", set: raw},
	]
}

states: stating: next: [{to: "detected", say: vars.headline}]
