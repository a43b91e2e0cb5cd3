package lifecycle

import (
	"list"
	"regexp"
	"strings"
)

states: searching: {
	doc: "Looks for plans, leaving out those that are finished and unchanged. It writes nothing."
	let wanted = list.Contains(["", "reviewed-plan", "multi-plan"], input.situation)
	let taken = [for paths in *do.live.out.selected | {} for p in paths {p}]

	// A run that skipped every unit did nothing for its plan.
	let void = {for r in *do.past.out.selected.skipping | [] if len(r.skipped) == len(r.units) {(r.id): true}}
	let ended = {
		lifecycles: ["auto-run"]
		finished: true
		select: {
			sources: {path: "summary.source", hash: "returns.source_hash"}
			plans: {path: "returns.plan", hash: "returns.plan_hash"}
		}
	}
	let search = {
		dir:      vars.root
		patterns: settings.plans
		exclude: list.Concat([settings.not_plans, [for p in taken {regexp.ReplaceAll(#"[][*?{}\\]"#, p, #"\$0"#)}]])
		skip_blank: true
		strict:     true
		if len(settings.finished) > 0 {skip_matching: _markedFinished}
		if len(void) == 0 {skip_unchanged: list.Concat([do.past.out.selected.sources, do.past.out.selected.plans])}
		if len(void) > 0 {
			skip_unchanged: [
				for runs in do.each.out.selected for r in runs if void[r.id] == _|_ {path: r.path, hash: r.hash},
			]
		}
	}
	do: {
		past: {effect: "run.query", when: wanted, with: {
			ended
			select: skipping: {id: "id", skipped: "returns.skipped", units: "summary.units"}
		}}
		// Going through all runs in CUE is slow, so that is done only if some must be taken out.
		each: {effect: "run.query", when: len(void) > 0, with: {ended, select: {sources: id: "id", plans: id: "id"}}}
		live: {effect: "run.query", when: wanted && (vars.fresh || input.situation != ""), with: {
			lifecycles: ["auto-run"]
			finished: false
			select: {sources: "summary.source", plans: "summary.plan_path"}
		}}
		recent: {
			effect: "file.glob"
			when:   wanted && settings.recent_seconds > 0
			with: {search, since: run.unix - settings.recent_seconds}
			then: [{when: len(recent.out.paths) > 0, to: "surveying", set: plans: recent.out.paths}]
		}
		all: {
			effect: "file.glob"
			when:   wanted
			with:   search
			then: [{when: len(all.out.paths) > 0, to: "surveying", set: plans: all.out.paths}]
		}
	}
	fail: "undetected"

	let talking = input.situation == "conversation-context" || input.situation == "" && input.conversation
	let talk = {
		situation: "conversation-context"
		headline:  "There is no plan, but the conversation says what is wanted."
	}
	next: [
		{when: talking && input.detect, to: "stating", set: talk},
		{when: talking, to: "classifying", set: talk},
		{
			when: input.situation != ""
			to:   "describing"
			set: headline: "The situation \"\(input.situation)\" is unknown or does not hold."
		},
		{to: "describing", set: headline: "There is no run in flight and no plan to start."},
	]
}

// A line such as `status: completed` or `**Status:** Done`, ahead of any subheading or code fence.
_markedFinished: strings.Join([
	#"(?i)\A(?:(?:#?[^#`~\n].*|`[^`\n].*|#?)\n)*?"#,
	#"[*_]*status[*_]*:[*_ \t"']*(?:"#,
	strings.Join([for word in settings.finished {regexp.QuoteMeta(word)}], "|"),
	#")[*_"'.]*(?:[ \t]+[#(].*)?[ \t]*(?:\n|\z)"#,
], "")
