package lifecycle

import (
	"regexp"
	"strings"

	"github.com/machine/machine/spec/parts"
	"github.com/machine/machine/spec/rune"
)

// A landing attempt that did not land, as the landing record has it.
#Setback: {
	outcome: "refused" | "conflict" | "reverted" | "stuck" | "not_landed"
	reading: string
	// From the trial merge, if there was one.
	merged?:         string
	rolled_back_to?: string
	oracle_result?:  "failing"
	failing?: [...string]
	evidence?:   string
	in_surface?: string
	// Whether a lander wrote the block itself.
	recorded?: bool
}

// A branch that ends the attempt so.
_setback: {
	#outcome: string
	#why:     string

	to: "not_landing"
	set: setback: {outcome: #outcome, reading: #why}
}

states: unmerged: {
	doc: "Tells a red merge from a red main. Main has not moved, so there is nothing to roll back."
	let trial = vars.landing
	let why = strings.TrimPrefix(vars.note, "Not landed: ")
	let red = {
		merged:         trial.commit
		rolled_back_to: trial.onto
		oracle_result:  "failing"
		failing:        trial.failing
		evidence:       trial.output
	}
	let redMain = _setback & {
		#outcome: "stuck"
		#why:     "the oracle fails on \(vars.into) itself, at \(trial.onto)"
		set: setback: red
	}
	let unsure = trial.outcome == "red" && trial.merge != "contained"
	do: {
		oracle: {
			effect: "check"
			when:   unsure
			with: {
				(parts.#Check & {"settings": settings, "vars": vars}).out
				(parts.#Clean & {job: _job, "settings": settings, base: trial.onto}).out
				command:  vars.oracle
				dir:      _main
				tree:     trial.onto
				away:     true
				tolerate: vars.known_red
			}
			then: [redMain & {when: (parts.#Miss & {result: oracle.out}).out != ""}]
		}
		turn: {effect: "claim.release", when: unsure, with: pool: "rune landing"}
	}
	next: [
		_setback & {
			when:     trial.outcome == "conflict"
			#outcome: "conflict"
			#why:     why
			set: setback: in_surface: "yes"
		},
		_setback & {when: trial.outcome == "blocked", #outcome: "stuck", #why: why},
		redMain & {when: trial.merge == "contained"},
		{to: "explaining", set: setback: {red, outcome: "reverted", reading: ""}},
	]
}

states: explaining: {
	instruct: [
		"Merged with \(vars.into), \(input.task) fails the oracle, which passes on \(vars.into) alone. " +
		"Nothing has landed. To see the merge: git show \(vars.setback.merged)",
		strings.TrimSpace(vars.setback.evidence),
		"Fix nothing. Step `explain`: in_surface says whether the cause lies in " +
		"\(strings.Join(vars.task.surface, ", ")), and reading what you think it is.",
	]
	scope: {dir: _files.worktree, write: []}

	on: {
		explain: {
			doc: "Says why the merge is red."
			data: {in_surface!: "yes" | "no", reading!: #Prose}
			do: record: {effect: "doc.records", with: path: _files.landing}
			next: [
				{
					when: (_attempts & {#doc: do.record.out}).highest >= vars.l
					deny: "\(_files.landing) has a block for attempt \(vars.l) or later already; " +
						"step `dead` to go on from the record"
				},
				{to: "not_landing", set: [for key, text in data {path: ["setback", key], value: text}]},
			]
		}

		dead: {
			doc: "The lander is gone: use this attempt's block if it wrote one, or else land again."
			do: record: {effect: "doc.records", with: path: _files.landing}

			let own = (_attempts & {#doc: do.record.out, #this: vars.l}).own
			let block = rune.Texts & {#from: own[0], #keys: ["in_surface", "reading"]}
			next: [
				{
					when: len(own) > 0
					to:   "not_landing"
					set: [for key, text in {block, recorded: true} {path: ["setback", key], value: text}]
				},
				{
					when: vars.l >= _landingLimit
					to:   "parking"
					set: {halt: "escalated", note: "the lander of attempt \(vars.l), the last, died."}
				},
				{to: "landing"},
			]
		}
	}
}

states: not_landing: {
	doc: "Records an attempt that did not land, and decides whether a person is needed."
	let now = vars.setback
	let earlier = [{}, for b in (_attempts & {#doc: do.past.out}).blocks if b.number < vars.l {b.fields}]
	let before = rune.Texts & {#from: earlier[len(earlier)-1], #keys: ["failing", "in_surface"]}
	let repeats = [
		for test in *now.failing | [] if before.failing =~ "(^|[^\\w/])\(regexp.QuoteMeta(test))($|[^\\w/])" {test},
	]
	let outside = "^(?i)no\\b"
	let escalation = [
		if vars.l >= _landingLimit {"yes (rule 1) — attempt \(vars.l) of \(_landingLimit)"},
		if now.outcome == "stuck" {"yes (rule 2) — stuck"},
		if len(repeats) > 0 {"yes (rule 3) — \(repeats[0]) fails again"},
		if (*now.in_surface | "") =~ outside && before.in_surface =~ outside {
			"yes (rule 4) — the cause is outside the surface again"
		},
		"no",
	][0]
	do: {
		litter: _findLitter
		sweep: _sweep & {#litter: litter.out}
		past: {effect: "doc.records", with: path: _files.landing}
		record: _recordLanding & {
			when:     now.recorded == _|_
			#outcome: now.outcome
			#fields: [
				for key in ["merged", "rolled_back_to", "oracle_result", "failing", "evidence", "in_surface", "reading"]
				if now[key] != _|_ if now[key] != "" {(key): now[key]},
				{escalate: escalation},
			]
		}
		// A stuck run keeps its turn, so nothing else lands on a red main.
		turn: {effect: "claim.release", when: now.outcome != "stuck", with: pool: "rune landing"}
	}

	let told = {
		set: note: strings.Join([
			"\(now.outcome): \(now.reading)",
			if escalation != "no" {"escalate: \(escalation)"},
			"See \(_files.landing)",
		], "\n")
		set: resume_at: [if now.outcome == "refused" {"publish"}, "fresh"][0]
		set: returned: {phase: "land", outcome: "\(now.outcome) @ \(_short), attempt \(vars.l)"}
		set: finding: *"notes/\(input.task).landing.md#attempt-\(vars.l)" | string
		say: "not landed, \(now.outcome): \(now.reading)"
	}
	next: [
		told & {when: now.outcome == "stuck", to: "noting.stuck", set: blocker: "main:red"},
		told & _drifted & {when: now.outcome == "not_landed", #ids: vars.frozen},
		told & {when: escalation != "no", to: "parking", set: halt: "escalated"},
		told & {to: "retrying"},
	]
}

states: stuck: {
	gate: _asking & {
		ask: [
			"No task starts or lands, because \(input.task) is \(vars.note)",
			"Approve once \(vars.into) is clean and green, to land it. \(_orEnd)",
		]
	}
	next: [{to: "noting.cleared", set: {_oneMoreLanding, blocker: ""}}]
}
