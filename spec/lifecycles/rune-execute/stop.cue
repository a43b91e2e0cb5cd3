package execute

import (
	"list"
	"regexp"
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

// A branch by which the program itself stops the attempt.
_block: {
	#blocker: string
	#why:     string
	#until:   string

	to: "stopping"
	set: stop: {
		reason:         "blocked"
		summary:        #why
		next:           "try again once \(#until)"
		blocker:        #blocker
		blocker_reason: #why
		unblocks_when:  #until
	}
}

_unreserved: _block & {
	#blocker: "report-assignment"
	#until:   "the dispatch reserves a drift id whose two paths are free"
}

on: budget: {
	data: {next!: #Prose, what_surprised_me?: #Prose, summary?: #Prose}
	next: [{
		to: "stopping"
		set: stop: {data, reason: "budget", summary: *"out of budget; next: \(data.next)" | string}
	}]
}

on: blocked: {
	data: {
		blocker!:           string
		blocker_reason!:    #Prose
		unblocks_when!:     #Prose
		next?:              #Prose
		what_surprised_me?: #Prose
		summary?:           #Prose
	}
	let words = regexp.FindAll(#"[\pL\pN]*"#, strings.ToLower(data.unblocks_when), -1)
	let telling = [for word in words if word !~ "^[0-9]*[smh]?$" && !list.Contains(settings.vague, word) {word}]
	next: [
		{
			when:    (data.blocker & rune.#Slug) == _|_ || len(data.blocker) > 40
			invalid: "blocker must be a slug of up to 40 lower-case letters, digits and hyphens, such as proxy-down"
		},
		{
			when:    len(telling) == 0
			invalid: "unblocks_when names no condition: say what anyone can observe, " +
				"such as `go mod download exits 0`. Time passing is none"
		},
		{
			to: "stopping"
			set: stop: {
				data
				reason:  "blocked"
				summary: *data.blocker_reason | string
				next:    *"go on once \(data.unblocks_when)" | string
			}
		},
	]
}

on: question: {
	doc: "Repeat options for each one."
	data: {
		title!: #Prose
		options!: [...#Prose]
		recommendation!:    #Prose
		next?:              #Prose
		what_surprised_me?: #Prose
		summary?:           #Prose
	}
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
		{
			when: !do.decision.out.same
			deny: "\(_staged.decision) holds another question, and is never overwritten; step `blocked` and name it"
		},
		{
			to: "stopping"
			set: stop: {
				reason:  "question"
				summary: *data.summary | data.title
				next:    *data.next | "apply the decision on: \(data.title)"
				if data.what_surprised_me != _|_ {what_surprised_me: data.what_surprised_me}
			}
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
		// Other tasks that rest on the same premise, or the milestone if its acceptance does.
		invalidates: [...string]
		summary?: #Prose
	}
	let others = [
		for ids in data.invalidates for id in strings.Fields(strings.Replace(ids, ",", " ", -1)) if id != "none" {id},
	]
	let strays = strings.Join([for id in others if id !~ rune.TaskID && id !~ rune.MilestoneID {id}], ", ")

	// If the reserved place is taken, the handoff keeps what the record would have said.
	let taken = _unreserved & {
		set: stop: what_surprised_me: "drift (\(data.kind)): \(data.found); " +
			"evidence: \(data.evidence); suggests: \(data.suggests)"
	}
	do: {
		promoted: {
			effect: "file.stat"
			with: paths: [_slot.final]
			then: [
				{when: strays != "", invalid: "invalidates takes ids such as T-043 or M-02, not \(strays)"},
				taken & {when: len(promoted.out.present) > 0, #why: "\(_slot.final) exists already"},
			]
		}
		record: {
			effect: "file.create"
			with: {
				path:    _slot.staging
				heading: "# \(_slot.id)"
				fields: [
					{from_task: vars.id},
					{kind: data.kind},
					{found: data.found},
					{evidence: data.evidence},
					if len(others) > 0 {invalidates: strings.Join(others, ", ")},
					if len(others) == 0 {invalidates: "none"},
					{suggests: data.suggests},
				]
			}
			then: [taken & {when: !record.out.same, #why: "\(_slot.staging) exists already"}]
		}
	}
	next: [{
		to: "stopping"
		set: stop: {
			reason:            "drift"
			summary:           *data.summary | data.found
			next:              data.suggests
			what_surprised_me: data.found
		}
	}]
}

on: abort: {
	doc:  "For the dispatcher: ends a dead attempt, with no return."
	next: "aborted"
}
