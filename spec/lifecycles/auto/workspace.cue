package lifecycle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"list"
	paths "path"
	"strings"
)

states: surveying: {
	doc: "There are plans: finds the state of the project's workspace. It writes nothing."
	let id = *(do.marker.out.value.workspace_id & string) | ""
	let surveyed = {
		to: "routing"
		set: {_planned, workspace: {
			status:           *"unmarked" | string
			marker_path:      *null | string
			workspace_id:     *null | string
			left_pane_id:     *(do.marker.out.value.left_pane_id & string) | null
			env_workspace_id: *null | string
			marker_stale:     *false | bool
			if id != "" {marker_path: _marker, workspace_id: id}
		}}
	}
	do: {
		available: {
			effect: "exec"
			with: {_probe, argv: settings.workspace.available}
			then: [surveyed & {when: available.out.exit != 0, set: workspace_action: "none"}]
		}
		marker: {
			effect: "doc.yaml"
			with: path: _marker
			let unread = [if marker.out.exists && marker.out.hash == "" {marker.out.problem}, ""][0]
			then: [surveyed & {when: id == "", set: {workspace_action: "create", marker_problem: unread}}]
		}
		exists: {
			effect: "exec"
			with: {_probe, argv: list.Concat([settings.workspace.exists, [id]])}
			then: [surveyed & {
				when: exists.out.exit != 0
				set: {workspace_action: "recreate", workspace: marker_stale: true}
			}]
		}
		current: {effect: "exec", with: {_probe, argv: settings.workspace.current}}
	}
	fail: "unsurveyed"

	let here = strings.TrimSpace(do.current.out.stdout)
	let inside = do.current.out.exit == 0 && here != ""
	next: [
		surveyed & {
			when: inside && here == id
			set: {workspace_action: "use", workspace: {status: "project", env_workspace_id: here}}
		},
		surveyed & {
			set: {workspace_action: "ambiguous", workspace: {status: "non-project", if inside {env_workspace_id: here}}}
		},
	]
}

states: unsurveyed: next: [{to: "routing", say: "Workspaces are off: \(*run.error | "")", set: _planned}]

_probe: {dir: vars.root, timeout: settings.workspace.timeout, detach: true}

// A program that steps the run without the runtime may give no run.main.
_main:   *run.main | vars.main
_marker: paths.Resolve(_main, settings.workspace.marker, "unix")

_planned: [
	if len(vars.plans) == 1 {situation: "reviewed-plan", headline: "The plan is \(vars.plans[0])."},
	{situation: "multi-plan", headline: "There are \(len(vars.plans)) plans."},
][0]

// One plan runs where the caller is, so its workspace is only reported.
states: routing: next: [
	{when: input.detect, to: "stating"},
	{when: len(vars.plans) == 1 && !vars.confirmed, to: "starting"},
	{to: "vetting"},
]

states: placing: _choice & {on: answer: {
	data: _
	next: [
		_unoffered & {#option: data.option},
		{when: data.option == "switch", to: "vetting", set: {_answered, workspace_action: "use"}},
		{when: data.option == "create", to: "vetting", set: {_answered, workspace_action: "create", mode: "tab"}},
		{to: "vetting", set: {_answered, workspace_action: "create", mode: "workspace"}},
	]
}}

_whichWorkspace: {
	kind:     "choice"
	question: "This is not the project's workspace, \(vars.workspace.workspace_id). Where should the workers go?"
	options: [
		{label: "switch", run_id: null, description: "into \(vars.workspace.workspace_id)"},
		{label: "create", run_id: null, description: "into a new workspace, which becomes the project's"},
		{label: "one-off", run_id: null, description: "into a new workspace, for this fan-out only"},
	]
}

states: creating: {
	doc: "Makes a workspace and, unless it is for this fan-out only, marks it as the project's."

	// The hash keeps apart two repositories of one name.
	let fresh = strings.Join([
		(_slug & {#path: _main}).text,
		strings.SliceRunes(hex.Encode(sha256.Sum256(_main)), 0, 4),
		(_slug & {#path: "\(run.id).id"}).text,
	], "-")
	let printed = strings.TrimSpace(do.create.out.stdout)
	let id = [if printed != "" {printed}, fresh][0]
	do: {
		create: {
			effect: "exec"
			with: {_probe, argv: list.Concat([settings.workspace.create, [fresh]])}
			let cause = "exit \(create.out.exit): \(strings.TrimSpace(create.out.stderr))"
			then: [
				_refusal & {
					when: create.out.exit != 0
					#why: "the workspace was not created (\(cause)): " +
						"put that right, or turn workspaces off in .machine/auto.cue, and start again"
				},
				{when: vars.mode == "workspace", to: "adding", set: terminal: id},
			]
		}
		ignore: {effect: "file.create", when: paths.Dir(settings.workspace.marker, "unix") != ".", with: {
			path: "\(paths.Dir(_marker, "unix"))/.gitignore"
			text: "/.gitignore\n/\(paths.Base(_marker, "unix"))\n"
		}}

		// The marker that was there may be the original's, with its tabs, so it is kept.
		old: {effect: "file.move", with: {from: _marker, to: "\(_marker).old/\(run.unix)-\(run.id)"}}
		hide: {effect: "file.create", when: old.out.moved, with: {path: "\(_marker).old/.gitignore", text: "*\n"}}
		marker: {effect: "file.create", with: {
			path: _marker
			text: json.Marshal({workspace_id: id, created_at: run.now, layout_version: "v1"}) + "\n"
		}}
	}
	fail: "failing"
	next: [{to: "adding", set: {terminal: id, mode: "tab"}}]
}
