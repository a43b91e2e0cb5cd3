package lifecycle

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/rune"
)

#Task: {
	title: string
	needs: [...string]
	// Its dependencies that have not landed.
	undone: [...string]
	// What its row says, or "" if it has none; "pending" where there is no ledger.
	listed:   string
	attempts: string
	landed:   bool
	// How many runs it has had, and the one that has not ended.
	runs: int
	live?: {id: string, state: string, phase: string, own: bool}
}

#Drift: {
	from: string
	// The tasks that it names, unless they have ended or a person has overruled it there.
	names: [...string]
	// Whether it names the milestone itself, and whether the ledger shows it as freezing any.
	milestone: bool
	entered:   bool
}

// Nothing is remembered that the files and the runs can say, so others may change them at any time.
states: surveying: rune.Standing & {
	doc: "Reads where each task of the milestone stands."
	let plans = {for id, task in do.files.out.files if id =~ rune.TaskID {(id): task}}
	let needs = {for id, task in plans {(id): (rune.TaskIDs & {#in: task.blocked_by}).ids}}
	#of: {
		root: _main
		into: vars.into
		rows: milestone: input.milestone
		ids: [for id, others in needs for one in list.Concat([[id], others]) {one}]
	}
	#found: _
	do: {
		files: {
			effect: "doc.fields"
			with: {
				dir: "\(_project.dir)/tasks"
				patterns: ["T-*.md"]
				keys: ["title", "blocked_by"]
				where: milestone: input.milestone
			}
		}
		drifts: {
			effect: "doc.fields"
			with: {dir: "\(_project.dir)/drift", patterns: ["DRF-*.md"], keys: ["from_task", "invalidates"]}
		}
		claims: {effect: "file.glob", with: {dir: _claims, patterns: ["T-*-e*-*.md"]}}
		pause: {effect: "file.stat", with: paths: [_project.paused]}
		runs: {
			effect: "run.query"
			with: {
				lifecycles: ["rune"]
				select: {
					all: {id: "id", task: "args.task", state: "state", phase: "phase", attempts: "summary.attempts"}
					parents: {id: "id", parent: "parent"}
					overruled: {task: "args.task", drifts: "summary.overruled"}
				}
			}
		}
	}
	do: ledger: after: "runs"

	let known = do.runs.out.selected
	let booked = {for id, row in #found.rows if strings.ToUpper(row.milestone) == input.milestone {(id): row}}
	let members = list.SortStrings([for id, _ in plans {id}, for id, _ in booked if plans[id] == _|_ {id}])
	let found = {
		for id in members
		let own = [for r in known.all if r.task == id {r}]
		let blockers = "\(strings.Join(*needs[id] | [], " ")) \(*booked[id].blocked_by | "")"
		let before = (rune.TaskIDs & {#in: blockers}).ids {
			(id): {
				title:   *plans[id].title | booked[id].title
				"needs": before
				undone: [for other in before if #found.landed[other] == _|_ {other}]
				listed: [if !#found.exists {"pending"}, *#found.status[id] | ""][0]
				attempts: [for r in own {r.attempts}, *booked[id].attempts | "d0/e0/v0/l0"][0]
				landed: #found.landed[id] != _|_
				"runs": len(own)
				for r in own if r.phase != "final" {
					live: {
						"id":  r.id
						state: r.state
						phase: r.phase
						"own": list.Contains(known.parents, {"id": r.id, parent: run.id})
					}
				}
			}
		}
	}
	let open = [for id, task in found if !task.landed && task.listed != "retired" && vars.retired[id] == _|_ {id}]
	let problems = [
		if #found.problem != "" {#found.problem},
		for problem in list.Concat([do.files.out.problems, do.drifts.out.problems]) {problem},
	]
	next: [
		{when: len(problems) > 0, deny: problems[0]},
		{
			when:    len(members) == 0
			invalid: "no task in \(_project.dir)/tasks has `milestone: \(input.milestone)`; plan the milestone first"
		},
		{
			to: "deciding"
			set: {
				tasks: found
				keeps: vars.policy.write_ledger && #found.exists
				hold: [
					if len(do.pause.out.present) > 0 {
						"Rune is paused, so nothing starts. Only the user removes \(_project.paused)"
					},
					if #found.red {"Nothing starts until a person writes `main: green` in \(_project.ledger)"},
					"",
				][0]
				drifts: {
					for id, record in do.drifts.out.files if id =~ rune.DriftID
					let named = (rune.TaskIDs & {#in: "\(record.from_task) \(record.invalidates)"}).ids
					let spared = [for r in known.overruled if list.Contains(r.drifts, id) {r.task}]
					let standing = [
						if !list.Contains(vars.overruled, id)
						for task in named if list.Contains(open, task) && !list.Contains(spared, task) {task},
					]
					if len(standing) > 0 || vars.freezes[id] != _|_ {
						(id): {
							from:      named[0]
							names:     standing
							milestone: record.invalidates =~ "(?i)\\b\(input.milestone)\\b"
							entered: len([for e in do.ledger.out.items.Drift if e =~ "^\(id) .*quiescing" {e}]) > 0
						}
					}
				}
				claims: [
					for file in do.claims.out.paths for id in members
					if file =~ "^\(id)-e[0-9]+-[0-9]+[.]md$" && !list.Contains(vars.postponed, file) {file},
				]
			}
		},
	]
}
