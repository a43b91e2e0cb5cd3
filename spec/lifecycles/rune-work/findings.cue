package lifecycle

import (
	"list"
	"regexp"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// What an executor thought it saw outside its task.
#Claim: {
	file: string
	id:   string
	task: string
	// Such as e2.
	attempt: string
	text:    string
	// The conversations that worked on the task.
	involved: [...string]
	// Once it is checked.
	verdict?: string
	note?:    string
}

_claims: "\(_project.dir)/findings/open"
_record: {#id: string, path: "\(_project.dir)/findings/\(#id).md"}

// The edit that says what has become of a finding's id.
_slot: {
	#id:      string
	#outcome: string
	edit: rune.Slot & {#of: {followed: "verify-finding", work: #id, id: #id, outcome: #outcome}}
}

states: assigning: {
	doc: "Gives the next claim an id."
	let file = vars.claims[0]
	let source = regexp.FindSubmatch("^(T-[0-9]+)-(e[0-9]+)", file)
	let id = (rune.ID & {#prefix: "FND", #n: do.number.out.n}).id
	let text = strings.TrimSpace(do.read.out.sections.claim.text)
	do: {
		read: {
			effect: "doc.markdown"
			with: {path: "\(_claims)/\(file)", sections: ["claim"]}

			// A finding blocks nothing, not even if it cannot be read.
			let empty = "\(_claims)/\(file): nothing is under a Claim heading"
			let problem = [if !read.out.ok {read.out.problem}, empty][0]
			then: [{
				when: text == ""
				to:   "surveying"
				set: postponed: list.Concat([vars.postponed, [file]])
				say: "not checked: \(problem)"
			}]
		}
		workers: {
			effect: "run.query"
			with: {
				lifecycles: ["rune-execute"]
				where: "args.work": source[1]
				select: {owners: "owner", finders: "summary.finders"}
			}
		}
		used: rune.IDsInUse & {#dir: _project.dir, #prefix: "FND"}
		number: rune.NextID & {#prefix: "FND", #used: used.out}
		ledger: _book & {
			let paths = "\(_claims)/\(id).md -> \((_record & {#id: id}).path)"
			#edits: [(_slot & {#id: id, #outcome: "pending \(id): \(paths)"}).edit]
			#out: ledger.out
		}
	}
	let conversations = do.workers.out.selected
	next: [{
		to: "checking"
		set: claim: {
			"file":  file
			"id":    id
			task:    source[1]
			attempt: source[2]
			"text":  text
			involved: list.Concat([conversations.owners, for finders in conversations.finders {finders}])
		}
	}]
}

states: checking: {
	let claim = vars.claim
	let record = (_record & {#id: claim.id}).path
	instruct: [
		"Check the claim \(claim.id). You must be a fresh worker, who had no part in \(claim.task). Change nothing.",
		"Read \(_claims)/\(claim.file), then only the code that it is about.",
		"- Put the claim so that it can be false, and try to prove it wrong: look for the guard or the caller " +
		"that the finder missed. If a cheap check settles it, run one outside the repository.",
		"- If it holds only in part, it is confirmed, and note says how far. If you cannot settle it, it is " +
		"inconclusive. Do not soften a refutation.",
		"Then step `checked`. note is the verdict in a line, evidence quotes the code or the output, " +
		"method says what you did, and would_change what would overturn the verdict.",
	]
	scope: {dir: _main, write: []}
	may_stop: list.Contains(claim.involved, *run.owner | "")

	on: checked: {
		data: {
			verdict!:      "confirmed" | "refuted" | "inconclusive"
			note!:         #Prose
			evidence!:     #Prose
			method!:       #Prose
			would_change!: #Prose
		}
		let involved = list.Contains(claim.involved, *run.caller | "")
		do: write: {
			effect: "file.create"
			when:   !involved
			with: {
				path: record
				front: [
					{finding: claim.id},
					{verdict: data.verdict},
					{raised_by: claim.task},
					{source_attempt: claim.attempt},
				]
				sections: [
					{heading: "## Claim", text: claim.text},
					{heading: "## Verdict", text: data.note},
					{heading: "## Evidence", text: data.evidence},
					{heading: "## How I checked", text: data.method},
					{heading: "## What would change this", text: data.would_change},
				]
			}
		}
		next: [
			{
				when: involved
				deny: "this conversation worked on \(claim.task), so it cannot check the claim; " + rune.HandOver
			},
			{
				when: !do.write.out.same
				deny: "\(record) holds something else, and is never overwritten; move it away, or step `postpone`"
			},
			{to: "promoting", set: [for key in ["verdict", "note"] {path: ["claim", key], value: data[key]}]},
		]
	}

	on: postpone: {
		doc: "Leaves the claim for a later run."
		do: ledger: _book & {#edits: [(_slot & {#id: claim.id, #outcome: "unused \(claim.id)"}).edit], #out: ledger.out}
		next: [{to: "surveying", set: postponed: list.Concat([vars.postponed, [claim.file]])}]
	}
}

states: promoting: {
	doc: "Enters the checked finding in the ledger, and only then removes the claim."
	let claim = vars.claim
	let record = (_record & {#id: claim.id}).path
	let note = strings.Join(strings.Fields(claim.note), " ")
	let line = "\(claim.id) (from \(claim.task)/\(claim.attempt)) \(claim.verdict): \(note)"
	do: {
		ledger: _book & {
			let check = {phase: "find-check", followed: "verify-finding", work: claim.id}
			#edits: [
				(_slot & {#id: claim.id, #outcome: "recorded \(claim.id): \(record)"}).edit,
				rune.Dispatch & {#of: {check, outcome: "\(claim.verdict) \(claim.id): \(record)"}},
				{"list": "Findings", item: "\(claim.id)\\b.*", text: line},
			]
			#out: ledger.out
		}
		consume: {effect: "file.remove", with: paths: ["\(_claims)/\(claim.file)"]}
	}
	next: [{to: "surveying", set: findings: list.Concat([vars.findings, [line]])}]
}
