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
	do: {
		available: {effect: "exec", with: {_probe, argv: settings.workspace.available}}
		marker: {effect: "doc.yaml", when: usable, with: path: _marker}
		exists: {effect: "exec", when: id != "", with: {_probe, argv: list.Concat([settings.workspace.exists, [id]])}}
		current: {effect: "exec", when: live, with: {_probe, argv: settings.workspace.current}}
	}
	fail: "unsurveyed"
	let usable = do.available.out.exit == 0
	let id = *(do.marker.out.value.workspace_id & string) | ""
	let live = (*do.exists.out.exit | 1) == 0
	let here = strings.TrimSpace(*do.current.out.stdout | "")
	next: [{to: "routing", set: {
		_planned
		workspace: {
			status: [if !live {"unmarked"}, if here == id {"project"}, "non-project"][0]
			marker_path: [if id != "" {_marker}, null][0]
			workspace_id: [if id != "" {id}, null][0]
			left_pane_id: *(do.marker.out.value.left_pane_id & string) | null
			env_workspace_id: [if here != "" {here}, null][0]
			marker_stale: id != "" && !live
		}
		workspace_action: [if !usable {"none"}, if id == "" {"create"}, if !live {"recreate"}, if here == id {"use"}, "ambiguous"][0]
	}}]
}

states: unsurveyed: next: [{to: "routing", say: "Workspaces are off: \(*run.error | "")", set: _planned}]

_probe: {dir: vars.root, timeout: settings.workspace.timeout, detach: true}
_marker: paths.Resolve([if vars.main != "" {vars.main}, vars.root][0], settings.workspace.marker, "unix")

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
		{to: "vetting", set: {_answered, workspace_action: "create", mode: [if data.option == "one-off" {"workspace"}, "tab"][0]}},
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
	// The hash keeps apart two repositories of one name.
	let fresh = strings.Join([
		(_slug & {#path: vars.main}).text,
		strings.SliceRunes(hex.Encode(sha256.Sum256(vars.main)), 0, 4),
		(_slug & {#path: "\(run.id).id"}).text,
	], "-")
	let printed = strings.TrimSpace(do.create.out.stdout)
	let id = [if printed != "" {printed}, fresh][0]
	let marks = do.create.out.exit == 0 && vars.mode != "workspace"
	do: {
		create: {effect: "exec", with: {_probe, argv: list.Concat([settings.workspace.create, [fresh]])}}
		ignore: {effect: "file.create", when: marks && paths.Dir(settings.workspace.marker, "unix") != ".", with: {
			path: "\(paths.Dir(_marker, "unix"))/.gitignore"
			text: "/.gitignore\n/\(paths.Base(_marker, "unix"))\n"
		}}
		marker: {effect: "file.write", when: marks, with: {
			path: _marker
			text: json.Marshal({workspace_id: id, created_at: run.now, layout_version: "v1"}) + "\n"
		}}
	}
	fail: "failing"
	next: [
		_refusal & {
			when: do.create.out.exit != 0
			#why: "the workspace was not created (exit \(do.create.out.exit): \(strings.TrimSpace(do.create.out.stderr))): put that right, or turn workspaces off in .machine/auto.cue, and start again"
		},
		{to: "adding", set: {terminal: id, mode: [if marks {"tab"}, "workspace"][0]}},
	]
}
