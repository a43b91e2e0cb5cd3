package execute

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// Why an attempt ends without a publication. The names are those of the handoff.
#Stop: {
	reason:             "budget" | "blocked" | "question" | "drift"
	summary:            string
	next:               string
	what_surprised_me?: string
	blocker?:           string
	blocker_reason?:    string
	unblocks_when?:     string
}

// A stop by the program itself.
_block: {
	#why:           string
	#until:         string
	reason:         "blocked"
	summary:        #why
	next:           "try again once \(#until)"
	blocker_reason: #why
	unblocks_when:  #until
}

on: budget: {
	data: {next!: #Prose, what_surprised_me?: #Prose, summary?: #Prose}
	next: [{to: "stopping", set: stop: {data, reason: "budget", summary: *"out of budget; next: \(data.next)" | string}}]
}

on: blocked: {
	data: {blocker!: string, blocker_reason!: #Prose, unblocks_when!: #Prose, next?: #Prose, what_surprised_me?: #Prose, summary?: #Prose}
	next: [
		{when: (data.blocker & rune.#Slug) == _|_ || len(data.blocker) > 40, invalid: "blocker must be a slug of up to 40 lower-case letters, digits and hyphens, such as proxy-down"},
		{to: "stopping", set: stop: {data, reason: "blocked", summary: *data.blocker_reason | string, next: *"go on once \(data.unblocks_when)" | string}},
	]
}

on: question: {
	doc: "Repeat options for each one."
	data: {title!: #Prose, options!: [...#Prose], recommendation!: #Prose, next?: #Prose, what_surprised_me?: #Prose, summary?: #Prose}
	do: decision: {
		effect: "file.create"
		when:   len(data.options) >= 2
		with: {
			path:    _staged.decision
			heading: "## \(data.title)"
			fields: [
				{status: "open"},
				{raised_by: vars.id},
				{source_attempt: "e\(vars.attempt)"},
				{options: data.options},
				{recommendation: data.recommendation},
				{decided: "-"},
				{rationale: "-"},
			]
		}
	}
	next: [
		{when: len(data.options) < 2, invalid: "a question needs two options or more: repeat options=…"},
		{when: !do.decision.out.same, deny: "\(_staged.decision) holds another question, and is never overwritten; step `blocked` and name it"},
		{
			to: "stopping"
			set: stop: {(_told & {#data: data}).fields, reason: "question", summary: *data.title | string, next: *"apply the decision on: \(data.title)" | string}
		},
	]
}

on: drift: {
	doc: "kind: false_premise, out_of_scope, blocked or wrong_shape."
	data: {
		kind!:     "false_premise" | "out_of_scope" | "blocked" | "wrong_shape"
		found!:    #Prose
		evidence!: #Prose
		suggests!: #Prose
		// Other tasks that rest on the same premise.
		invalidates: [...string]
		summary?: #Prose
	}
	let others = [for ids in data.invalidates for id in strings.Fields(strings.Replace(ids, ",", " ", -1)) if id != "none" {id}]
	let strays = [for id in others if id !~ rune.TaskID {id}]
	do: {
		promoted: {effect: "file.stat", with: paths: [_slot.final]}
		record: {
			effect: "file.create"
			when:   len(strays) == 0 && len(do.promoted.out.present) == 0
			with: {
				path:    _slot.staging
				heading: "# \(_slot.id)"
				fields: [
					{from_task: vars.id},
					{kind: data.kind},
					{found: data.found},
					{evidence: data.evidence},
					{invalidates: [if len(others) > 0 {strings.Join(others, ", ")}, "none"][0]},
					{suggests: data.suggests},
				]
			}
		}
	}
	next: [
		{when: len(strays) > 0, invalid: "invalidates takes task ids such as T-043, not \(strings.Join(strays, ", "))"},
		{
			when: [if do.record.out != _|_ {!do.record.out.same}, true][0]
			to: "stopping"
			set: stop: _unreserved & {
				#why:              "\([for file in do.promoted.out.present {file}, _slot.staging][0]) exists already"
				what_surprised_me: "drift (\(data.kind)): \(data.found); evidence: \(data.evidence); suggests: \(data.suggests)"
			}
		},
		{
			to: "stopping"
			set: stop: {(_told & {#data: data}).fields, reason: "drift", summary: *data.found | string, what_surprised_me: data.found, next: data.suggests}
		},
	]
}

on: abort: {
	doc: "For the dispatcher: ends a dead attempt, with no return."
	next: [{to: "aborted"}]
}

states: aborted: final: true

// The part of a payload that goes into the handoff.
_told: {
	#data: _
	fields: {for key, value in #data if list.Contains(["summary", "next", "what_surprised_me"], key) {(key): value}}
}
