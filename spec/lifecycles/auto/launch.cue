package lifecycle

import (
	"list"
	"strings"
)

states: launching: {
	doc: "Launches the next run's worker. A failure stops no other."
	let entry = vars.batch[vars.launched]
	do: spawn: {effect: "exec", when: _spawning, with: {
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

// With no worker, drive would stop at once.
_spawning: vars.mode != "none" && !vars.unstaffed
_drive:    #"machine drive "$MACHINE_RUN""#

// The set that records a launch, with its problem if it had one.
_launched: {
	#problems: [...string]
	let id = vars.batch[vars.launched].run_id
	set: [
		{path: ["batch", vars.launched, "launched"], value: _spawning && len(#problems) == 0},
		{path: ["launched"], value: vars.launched + 1},
		for why in #problems {path: ["problems", len(vars.problems)], value: "\(id) was not launched (\(why))"},
	]
}

// The shell line that launches an entry's worker. Kept in vars, it would not follow a repository that moves.
_worker: {
	#entry: _
	let dir = (_quoted & {#text: #entry.worktree}).text
	let launch = (_quoted & {#text: settings.launch + [if vars.unstaffed {#" --worker "${WORKER:?}""#}, ""][0]}).text
	line: "cd \(dir) && CLAUDE_AUTO_REPO=\"$PWD\" MACHINE_RUN=\(#entry.run_id) PORT=\(#entry.port) sh -c \(launch)"
}

states: reporting: {
	let entries = [for e in vars.batch {e, command: (_worker & {#entry: e}).line}]
	let count = [if len(entries) == 1 {"1 plan"}, "\(len(entries)) plans"][0]
	let report = {
		to: "routed"
		say: [
			if _spawning {"Fanned out \(count) into workspace \(vars.terminal):"},
			if !_spawning && !vars.unstaffed {"Fanned out \(count). With no workspace, launch each yourself:"},
			if vars.unstaffed {
				"Prepared \(count), but nothing is at work: no worker is set. " +
				"Name your agent's command, as in `export WORKER='machine launch codex exec -'`, and run each line:"
			},
			for e in entries for line in [
				"  \(e.run_id): \(e.path) on \(e.branch), port \(e.port), in \(e.worktree)",
				if !e.launched {"    \(e.command)"},
			] {line},
			if vars.unstaffed {#"Next time, have `settings: workers: default: "COMMAND"` in .machine/auto-run.cue."#},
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
		report & {when: vars.unstaffed && vars.mode != "none", refuse: "no worker is set: use the printed commands"},
		report,
	]
}
