package lifecycle

import (
	"list"
	"regexp"
	"strings"
)

states: detecting: {
	doc: "Looks for runs in flight. It writes nothing."
	let query = {
		lifecycles: ["auto-run"]
		finished: false
		limit:    1
		brief:    true
		select: {ids: "id", options: {label: "id", run_id: "id", description: "summary.goal_intent"}}
	}
	let wanted = _wants."in-flight" || _wants."ambiguous-runs"
	do: {
		// A linked worktree that has a run of its own looks no further.
		here: {effect: "run.query", when: wanted && vars.main != "" && vars.root != vars.main, with: {query, where: "summary.repo": vars.root}}
		all: {effect: "run.query", when: wanted && (*here.out.total | 0) == 0, with: query}
	}

	// CUE copies what a let or a list holds, so the long lists are named only where they are set.
	let asked = [if do.all.out != _|_ {"all"}, "here"][0]
	let total = *do[asked].out.total | 0
	let damaged = strings.Join(*do[asked].out.damaged | [], ", ")
	let warning = [if damaged != "" {"Skipped, as they cannot be read: \(damaged)."}, ""][0]
	let newest = do[asked].out.runs[0]
	let single = {situation: "in-flight", headline: "\(newest.id) is in flight, at \(newest.state).", runs: [newest.id], chosen: newest.id}
	let several = {
		#shown: bool
		if #shown {
			situation: "ambiguous-runs"
			headline:  "\(total) runs are in flight."
			runs:      do[asked].out.selected.ids
			ambiguity: {kind: "choice", question: "Which run should continue?", options: do[asked].out.selected.options}
		}
	}
	let idle = settings.idle_seconds > 0 && run.unix-newest.updated_unix > settings.idle_seconds
	let doubtful = {single, ambiguity: {
		kind:     "choice"
		question: "\(newest.id) has been idle since \(newest.updated). Continue it?"
		options: [do[asked].out.selected.options[0], {label: "fresh", run_id: null, description: "leave it, and look for plans"}]
	}}
	next: [
		{when: total == 0, to: "searching", say: warning},
		{when: total > 1 && input.detect, to: "stating", say: warning, set: several & {#shown: input.detect}},
		{when: total > 1, to: "choosing", say: warning, set: several & {#shown: !input.detect}},
		{when: input.detect, to: "stating", say: warning, set: [if idle {doubtful}, single][0]},
		{when: idle, to: "choosing", say: warning, set: doubtful},
		{to: "continuing", say: warning, set: single},
	]
}

// Which situations to look for.
_wants: {for s in ["in-flight", "ambiguous-runs", "reviewed-plan", "multi-plan", "conversation-context"] {
	(s): input.situation == "" || input.situation == s
}}

states: searching: {
	doc: "Looks for plans, leaving out those that are finished and unchanged. It writes nothing."
	let wanted = _wants."reviewed-plan" || _wants."multi-plan"
	let search = {
		dir:      vars.root
		patterns: settings.plans
		exclude: list.Concat([settings.not_plans, [
			for _, live in *do.live.out.selected | {} for p in live {regexp.ReplaceAll(#"[][*?{}\\]"#, p, #"\$0"#)},
		]])
		skip_blank: true
		skip_unchanged: list.Concat([do.past.out.selected.sources, do.past.out.selected.plans])
	}
	do: {
		past: {effect: "run.query", when: wanted, with: {
			lifecycles: ["auto-run"]
			finished: true
			select: {
				sources: {path: "summary.source", hash: "returns.source_hash"}
				plans: {path: "returns.plan", hash: "returns.plan_hash"}
			}
		}}
		live: {effect: "run.query", when: wanted && (vars.fresh || input.situation != ""), with: {
			lifecycles: ["auto-run"]
			finished: false
			select: {sources: "summary.source", plans: "summary.plan_path"}
		}}
		recent: {effect: "file.glob", when: wanted && settings.recent_seconds > 0, with: {search, since: run.unix - settings.recent_seconds}}
		all: {effect: "file.glob", when: wanted && len(*recent.out.paths | []) == 0, with: search}
	}
	fail: "undetected"
	let found = [if do.all.out != _|_ {do.all.out.paths}, if do.recent.out != _|_ {do.recent.out.paths}, []][0]
	let talk = {situation: "conversation-context", headline: "There is no plan, but the conversation says what is wanted."}
	let talking = input.conversation && _wants."conversation-context" || input.situation == "conversation-context"
	next: [
		{when: len(found) > 0, to: "surveying", set: plans: found},
		{when: talking && input.detect, to: "stating", set: talk},
		{when: talking, to: "classifying", set: talk},
		{to: "describing", set: headline: [
			if input.situation != "" {"The situation \"\(input.situation)\" is unknown or does not hold."},
			"There is no run in flight and no plan to start.",
		][0]},
	]
}

states: undetected: next: [{to: "describing", set: {
	root: [if vars.root != "" {vars.root}, run.dir][0]
	headline: "Detection failed: \(strings.Join(strings.Fields(*run.error | ""), " "))."
}}]

states: describing: {
	doc: "The situation is raw: says what is uncommitted, and asks."
	do: status: {effect: "exec", when: vars.main != "", with: {dir: vars.root, argv: ["git", "--no-optional-locks", "status", "--porcelain"]}}
	let changes = strings.Count(*do.status.out.stdout | "", "\n")
	let place = [if vars.branch != "" {"Branch \(vars.branch)"}, "The detached checkout"][0]
	let raw = {
		situation: "raw"
		headline: vars.headline + [if changes > 0 {" \(place) has \(changes) uncommitted \([if changes == 1 {"change"}, "changes"][0])."}, ""][0]
		ambiguity: {kind: "open", question: "What should we work on?", options: []}
	}
	next: [
		{when: input.detect, to: "stating", set: raw},
		{to: "asking", set: raw},
	]
}

states: stating: next: [{to: "detected", say: vars.headline}]
