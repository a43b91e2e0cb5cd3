package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

states: asking: {
	doc: "Gives the executor's question an id, and moves it to decisions.md."
	let staged = (rune.Staged & {#root: _main, #id: input.task, #attempt: vars.e}).decision
	let blocks = [for b in do.read.out.blocks if b.fields.raised_by != _|_ {b}]
	let asked = rune.Texts & {
		#from: *blocks[0].fields | {}
		#keys: ["raised_by", "source_attempt", "options", "recommendation"]
	}
	let id = (rune.ID & {#prefix: "DEC", #n: do.number.out.n}).id
	do: {
		read: {
			effect: "doc.records"
			with: path: staged
			let unasked = _block & {
				#slug:  "decision-record"
				#until: "a person has read \(_files.handoff); the next attempt can ask again"
			}
			then: [
				unasked & {when: !read.out.ok, #why: read.out.problem},
				unasked & {
					when: "\(asked.raised_by)/\(asked.source_attempt)" != _source || asked.options == ""
					#why: "\(staged) is not a question with options from \(_source)"
				},
			]
		}
		used: _idsInUse & {#prefix: "DEC"}
		number: rune.NextID & {#prefix: "DEC", #used: used.out}
		record: {
			effect: "file.append"
			with: {
				path:    _project.decisions
				heading: "## \(id) · \(blocks[0].heading)"
				fields: [
					{status: "open"},
					{source: _source},
					{raised_by: input.task},
					{options: blocks[0].fields.options},
					{recommendation: asked.recommendation},
					{decided: "-"},
					{rationale: "-"},
				]
			}
		}
		unstage: {effect: "file.remove", with: paths: [staged]}
	}
	next: [{
		to: "parking"
		set: {
			halt:    "question"
			blocker: "decision:\(id)"
			finding: "decisions.md#\(id)"
			note:    "\(id): \(blocks[0].heading)\nOptions: \(asked.options)\nRecommended: \(asked.recommendation)"
		}
	}]
}

states: question: {
	gate: _asking & {
		ask: ["\(input.task) needs a decision.", vars.note, "Approve with decided=… to answer. \(_orEnd)"]
		approving: "Records your answer in the project's decisions, and starts another attempt with it."
		data: {decided!: #Prose, rationale: *"-" | string}
	}
	let id = strings.TrimPrefix(vars.blocker, "decision:")
	let answer = [{status: "decided"}, {decided: gate.data.decided}, {rationale: gate.data.rationale}]
	do: {
		update: {effect: "doc.set", with: {path: _project.decisions, name: id, fields: answer}}
		// The answer is kept even if its question has been deleted.
		add: {
			effect: "file.append"
			when:   !update.out.found
			with: {path: _project.decisions, heading: "## \(id)", fields: list.Concat([answer, [{source: _source}]])}
		}
	}
	next: "noting.pending"
}

_source: "\(input.task)/e\(vars.e)"
