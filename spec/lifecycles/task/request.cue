package task

import (
	"encoding/json"
	"list"
	"strings"
)

// A pull request, and the ids of the objections that have gone to the worker.
#Request: {url: string, answered: [...string]}

// Runs one of the forge's lines. What users wrote reaches it only in variables and on stdin.
_Ask: {
	#line: _
	#url:  _
	#body: *"" | string
	out: {
		argv: ["sh", "-c", "--", #line]
		dir:     _main
		stdin:   #body
		timeout: settings.timeout
		env: {
			MACHINE_REMOTE:  settings.remote
			MACHINE_BRANCH:  _branch
			MACHINE_INTO:    vars.into
			MACHINE_COMMIT:  vars.commit
			MACHINE_TITLE:   strings.SplitN(vars.forecast.message, "\n", 2)[0]
			MACHINE_REQUEST: #url
		}
	}
}

_Failure: {
	#name:   string
	#result: _
	out:     "settings.forge.\(#name) exits \(#result.exit): \(strings.TrimSpace(#result.stderr))"
}

// Indented, so that Markdown takes all of it as text.
_requestBody: {
	let lines = [
		vars.forecast.message, "",
		for line in list.Concat([_evidence.warning, _evidence.unusual, [vars.stat], _evidence.shown]) {line},
	]
	let text = strings.Replace(strings.Replace(strings.Join(lines, "\n"), "\r", " ", -1), "\n", "\n    ", -1)
	"What `machine` observed, and a person approved, for \(vars.commit):\n\n    \(text)\n"
}

states: {
	if settings.land == "pull_request" {
		requesting: {
			doc: "Opens the pull request, or brings the open one up to date."
			let printed = strings.Fields(do.open.out.stdout)
			let url = *printed[len(printed)-1] | ""
			let known = url == (*vars.request.url | "")
			do: {
				open: {
					effect: "exec"
					with: (_Ask & {#line: settings.forge.open, #url: "", #body: _requestBody}).out
					then: [_Hold & {
						when: open.out.exit != 0 || url == ""
						#why: "the branch is pushed, but has no pull request: " +
							(_Failure & {#name: "open", #result: open.out}).out
					}]
				}
				update: {
					effect: "exec"
					when:   known
					with: (_Ask & {#line: settings.forge.update, #url: url, #body: _requestBody}).out
				}
			}
			next: [{
				to: "requested"
				set: request: {"url": url, answered: [if known for id in vars.request.answered {id}]}
				say: [
					[if known {"updated"}, "opened"][0] + " \(url)",
					if (*do.update.out.exit | 0) != 0 {
						"its description is still the old one: " +
						(_Failure & {#name: "update", #result: do.update.out}).out
					},
				]
			}]
		}
		requested: {
			doc: "Waits for the forge."
			await: {runs: [], pause: true}
			instruct: "It is for a person to merge the request: \(vars.request.url)"
			on: rework: _withdraw

			let answer = *json.Unmarshal(do.view.out.stdout) | {}
			let state = *(answer.state & string) | ""
			let head = *(answer.head & string) | ""
			let given = [if (answer.objections & [...]) != _|_ for o in answer.objections {o}]
			let raised = [
				for o in given if (o.id & (string | number)) != _|_ if (o.text & string) != _|_ {
					{id: "\(o.id)", text: o.text}
				},
			]
			let readable = list.Contains(["open", "merged", "closed"], state) && head != "" && len(raised) == len(given)
			let foreign = !list.Contains(vars.pushed, head)
			let objections = [if head == vars.commit for o in raised if !list.Contains(vars.request.answered, o.id) {o}]
			let texts = [for o in objections {o.text}, *do.details.out.stdout | ""]
			let told = strings.TrimSpace(strings.Join(texts, "\n"))
			let quoted = "  | " + strings.Replace([
				if len(strings.Runes(told)) > 4000 {strings.SliceRunes(told, 0, 4000) + "…"},
				told,
			][0], "\n", "\n  | ", -1)
			do: {
				view: {
					effect: "exec"
					with: (_Ask & {#line: settings.forge.view, #url: vars.request.url}).out
					then: [
						{when: view.out.exit != 0, deny: (_Failure & {#name: "view", #result: view.out}).out},
						{
							when: !readable
							deny: "settings.forge.view must print JSON with head, state as open, merged or closed, " +
								"and an id and a text for each objection"
						},
						{when: state == "closed", to: "closed", say: "\(vars.request.url) is closed; the work is kept"},
					]
				}
				fetch: {effect: "git.fetch", when: state == "merged" || len(objections) > 0, with: _fetch}
				theirs: {
					effect: "git.fetch"
					when:   state == "open" && foreign
					with: {dir: _main, remote: settings.remote, branch: _branch, timeout: settings.timeout}
					then: [
						{when: theirs.out.problem != "", deny: theirs.out.problem},
						_Overtaken & {when: theirs.out.commit != vars.commit, #head: theirs.out.commit},
					]
				}
				details: {
					effect: "exec"
					when:   state == "open" && len(objections) > 0
					with: (_Ask & {#line: settings.forge.details, #url: vars.request.url}).out
				}
			}
			next: [
				{
					when: state == "merged" && !foreign && head != vars.commit
					to:   "reworking"
					set: note: "\(vars.request.url) was merged without the last push. Merge \(_onto), and go on."
					refuse: "\(vars.request.url) was merged at an earlier commit"
				},
				{
					when: state == "merged"
					to:   "cleaning"
					set: merged_as: *(answer.commit & string) | ""
					say: [
						"\(vars.request.url) is merged",
						if foreign {"its head was \(head), which someone else pushed and this run did not prove"},
					]
				},
				{
					when: len(objections) > 0
					to:   "reworking"
					set: {
						note: "The forge says of \(vars.request.url):\n\(quoted)" +
							[if _here {"\nIf the checkout has left \(_branch), switch back first."}, ""][0]
						request: {
							url: vars.request.url
							answered: list.Concat([vars.request.answered, [for o in objections {o.id}]])
						}
					}
					refuse: [
						"the pull request has come back",
						if (*do.details.out.exit | 0) != 0 {
							"read it for more, as " + (_Failure & {#name: "details", #result: do.details.out}).out
						},
					]
				},
				{to: "requested", say: "\(vars.request.url) is still open"},
			]
		}
		closed: {
			final: true
			returns: {status: "closed", branch: _branch, worktree: _worktree, request: vars.request.url}
		}
	}
}
