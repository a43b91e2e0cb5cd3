package lifecycle

import (
	"list"
	"strings"
)

states: launching: {
	doc: "Launches the next run's worker. A failure stops no other."
	let entry = vars.batch[vars.launched]
	do: spawn: {effect: "exec", when: vars.mode != "none", with: {
		_probe
		argv: list.Concat([settings.workspace.spawn, [vars.terminal, entry.run_id, (_worker & {#entry: entry}).line]])
	}}
	fail: "launch_failed"
	let exit = *do.spawn.out.exit | 0
	let result = _launched & {#problems: [if exit != 0 {"exit \(exit): \(strings.TrimSpace(do.spawn.out.stderr))"}]}
	next: [
		{when: vars.launched+1 < len(vars.batch), to: "launching", set: result.set},
		{to: "reporting", set: result.set},
	]
}

states: launch_failed: {
	let result = _launched & {#problems: [*run.error | ""]}
	next: [
		{when: vars.launched+1 < len(vars.batch), to: "launching", set: result.set},
		{to: "reporting", set: result.set},
	]
}

// The set that records a launch, with its problem if it had one.
_launched: {
	#problems: [...string]
	let id = vars.batch[vars.launched].run_id
	set: [
		{path: ["batch", vars.launched, "launched"], value: vars.mode != "none" && len(#problems) == 0},
		{path: ["launched"], value: vars.launched + 1},
		for why in #problems {path: ["problems", len(vars.problems)], value: "\(id) was not launched (\(why))"},
	]
}

// The shell line that launches an entry's worker. Kept in vars, it would not follow a repository that moves.
_worker: {
	#entry: _
	let dir = strings.Replace(#entry.worktree, "'", #"'\''"#, -1)
	let launch = strings.Replace(settings.launch, "'", #"'\''"#, -1)
	line: "cd '\(dir)' && MACHINE_RUN=\(#entry.run_id) PORT=\(#entry.port) sh -c '\(launch)'"
}

states: reporting: {
	let entries = [for e in vars.batch {e, command: (_worker & {#entry: e}).line}]
	let count = [if len(entries) == 1 {"1 plan"}, "\(len(entries)) plans"][0]
	let report = {
		to: "routed"
		say: [
			if vars.mode != "none" {"Fanned out \(count) into workspace \(vars.terminal):"},
			if vars.mode == "none" {"Fanned out \(count). With no workspace, launch each yourself:"},
			for e in entries for line in [
				"  \(e.run_id): \(e.path) on \(e.branch), port \(e.port), in \(e.worktree)",
				if !e.launched {"    \(e.command)"},
			] {line},
		]
		set: outcome: {
			action:   "fanout"
			batch_id: run.id
			if vars.intent != "" {composite_intent: vars.intent}
			mode: vars.mode
			if vars.mode != "none" {workspace_id: vars.terminal}
			plans: entries
		}
	}
	let problems = strings.Join(vars.problems, "; ")
	next: [
		report & {when: problems != "", refuse: "\(problems): use the printed command"},
		report,
	]
}
