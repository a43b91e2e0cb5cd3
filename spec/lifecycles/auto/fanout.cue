package lifecycle

import (
	"list"
	"path"
	"regexp"
	"strings"
)

states: vetting: {
	doc: "Refuses a fan-out that cannot succeed, before anything is made."
	do: {
		stat: {
			effect: "file.stat"
			with: {dir: vars.root, paths: vars.plans}
			let ports = settings.ports.to - settings.ports.from + 1
			let readme = #"(?i)(^|/)readme(\.[a-z]+)?$"#
			let unfit = [for f in stat.out.files if f.kind != "file" || f.blank || f.path =~ readme {f.path}]
			then: [
				_refusal & {
					when: len(vars.plans) > ports
					#why: "\(len(vars.plans)) plans need more than the \(ports) ports there are: \(_fewer)"
				},
				_refusal & {
					when: vars.head == ""
					#why: "a fan-out needs a git repository with the plans committed: " +
						"commit them, or start one with args=PLAN"
				},
				{
					when:    len(unfit) > 0 && !vars.asked
					invalid: "\(unfit[0]) is not a plan: it is missing, empty, a folder or a README"
				},
			]
		}
		status: {
			effect: "exec"
			with: dir: vars.root
			with: argv: list.Concat([
				["git", "--no-optional-locks", "--literal-pathspecs", "status", "--porcelain", "-z"],
				["--no-renames", "--ignored", "--untracked-files=all", "--"],
				vars.plans,
			])
			let uncommitted = strings.Join([
				for entry in strings.Split(status.out.stdout, "\u0000") if entry != "" {
					strings.SliceRunes(entry, 3, len(strings.Runes(entry)))
				},
			], ", ")
			then: [
				_refusal & {when: status.out.exit != 0, #why: "\(strings.TrimSpace(status.out.stderr)): \(_fewer)"},
				_refusal & {
					when: uncommitted != ""
					#why: "a worktree gets only what is committed: commit \(uncommitted) and start again"
				},
			]
		}
		live: {effect: "run.query", with: {
			lifecycles: ["auto-run"]
			finished: false
			select: runs: {id: "id", source: "summary.source", plan: "summary.plan_path"}
		}}
		original: _originalRuns
	}
	let busy = [
		for r in do.live.out.selected.runs for p in [r.source, r.plan] if list.Contains(vars.plans, p) {
			"\(p) already has a live run: see `machine status \(r.id)`, or abort it"
		},
		for f in do.original.out.files for p in vars.plans
		let stem = strings.TrimSuffix(path.Base(p, "unix"), path.Ext(p, "unix"))
		if regexp.ReplaceAll("-[0-9]{4}-[0-9]{2}-[0-9]{2}(-[0-9]{6})?$", f.values.id, "") == stem {
			"\(p) has a live run of the original auto, \(f.values.id): finish or abort it there, or remove \(f.path)"
		},
	]
	next: [
		_refusal & {when: len(busy) > 0, #why: busy[0]},
		_refusal & {when: vars.marker_problem != "", #why: "\(vars.marker_problem): put that right, or remove it"},
		{when: settings.confirm_fanout && !vars.confirmed, to: "confirming", set: ambiguity: {
			kind:     "choice"
			question: "Fan them out?"
			options: [
				{label: "all", run_id: null, description: "a worktree and a run for each plan"},
				for p in vars.plans {label: p, run_id: null, description: "only this one, here"},
			]
		}},
		{when: vars.workspace_action == "ambiguous", to: "placing", set: ambiguity: _whichWorkspace},
		{to: "reserving"},
	]
}

_fewer: "choose some with args='fanout PLAN…'"

states: confirming: _choice & {on: answer: {
	data: _
	next: [
		_unoffered & {#option: data.option},
		{when: data.option == "all", to: "vetting", set: {_answered, confirmed: true}},
		{to: "starting", set: {_answered, plans: [data.option]}},
	]
}}

states: reserving: {
	do: ports: {
		effect: "claim.numbers"
		with: {pool: _portPool, from: settings.ports.from, to: settings.ports.to, count: len(vars.plans)}
	}
	let held = {ports: do.ports.out.numbers}
	next: [
		_refusal & {
			when: !do.ports.out.granted
			#why: "\(len(vars.plans)) plans need more than the \(do.ports.out.free) ports that are free: " +
				"finish or abort a run, or \(_fewer)"
		},
		{when: vars.workspace_action == "none", to: "adding", set: held},
		{
			when: vars.workspace_action == "use"
			to:   "adding"
			set: {held, mode: "tab", terminal: vars.workspace.workspace_id}
		},
		{to: "creating", set: held},
	]
}

_portPool: "auto ports"
