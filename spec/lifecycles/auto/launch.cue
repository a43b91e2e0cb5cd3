package lifecycle

import (
	"list"
	"strings"
)

states: launching: {
	doc: "Launches the next run's worker. A failure stops no other."
	do: spawn: {effect: "exec", when: vars.mode != "none", with: {
		_probe
		argv: list.Concat([settings.workspace.spawn, [vars.terminal, _launch.entry.run_id, _launch.line]])
	}}
	fail: "launch_failed"
	let result = _launched & {#problem: [
		if (*do.spawn.out.exit | 0) != 0 {"exit \(do.spawn.out.exit): \(strings.TrimSpace(do.spawn.out.stderr))"},
		"",
	][0]}
	next: [
		{when: vars.launched+1 < len(vars.batch), to: "launching", set: result.set},
		{to: "reporting", set: result.set},
	]
}

states: launch_failed: {
	let result = _launched & {#problem: *run.error | ""}
	next: [
		{when: vars.launched+1 < len(vars.batch), to: "launching", set: result.set},
		{to: "reporting", set: result.set},
	]
}

_launch: {
	entry: vars.batch[vars.launched]
	line:  "cd \((_quoted & {#text: entry.worktree}).word) && MACHINE_RUN=\(entry.run_id) PORT=\(entry.port) sh -c \((_quoted & {#text: settings.launch}).word)"
}

_quoted: {
	#text: string
	word:  "'" + strings.Replace(#text, "'", #"'\''"#, -1) + "'"
}

_launched: {
	#problem: string
	set: [
		{path: ["batch", vars.launched, "command"], value: _launch.line},
		{path: ["batch", vars.launched, "launched"], value: vars.mode != "none" && #problem == ""},
		{path: ["launched"], value: vars.launched + 1},
		if #problem != "" {path: ["problems", len(vars.problems)], value: "\(_launch.entry.run_id) was not launched (\(#problem))"},
	]
}

states: reporting: {
	let manifest = strings.Join([
		"Fanned out \(len(vars.batch)) \([if len(vars.batch) == 1 {"plan"}, "plans"][0])" + [if vars.mode != "none" {" into workspace \(vars.terminal):"}, ". With no workspace, launch each yourself:"][0],
		for e in vars.batch {
			"  \(e.run_id): \(e.path) on \(e.branch), port \(e.port), in \(e.worktree)" + [if !e.launched {"\n    \(e.command)"}, ""][0]
		},
	], "\n")
	let result = {outcome: {
		action:   "fanout"
		batch_id: run.id
		if vars.intent != "" {composite_intent: vars.intent}
		mode: vars.mode
		if vars.mode != "none" {workspace_id: vars.terminal}
		plans: vars.batch
	}}
	next: [
		{when: len(vars.problems) > 0, to: "routed", say: manifest, refuse: "\(strings.Join(vars.problems, "; ")): use the printed command", set: result},
		{to: "routed", say: manifest, set: result},
	]
}
