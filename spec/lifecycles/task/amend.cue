package task

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

// The keys of input that amend has replaced.
#Amended: {
	surface?: [string, ...string]
	check?: =~"\\S"
	title?: =~"\\S"
	body?:  string
}

_cures: {
	let amend = "machine step \(run.id) amend"
	if settings.relax.surface != "forbid" {
		surface: {
			command: amend
			dir:     vars.dir
			globs: [
				if vars.amended.surface != _|_ {vars.amended.surface},
				if input.surface != _|_ {input.surface},
				[for glob in settings.surface {strings.Repeat("../", _depth) + glob}],
			][0]
		}
	}
	if settings.relax.check != "forbid" {check: "\(amend) check=…"}
	message: "\(amend) title=… body=…"
}
_depth: [if vars.dir == "" {0}, strings.Count(vars.dir, "/") + 1][0]

// What an amendment comes to. It is tried as a start is, before anything changes.
_Amendment: {
	#data: _

	#done: _ // the handler's do

	let merged = {#data, for key, value in vars.amended if #data[key] == _|_ {(key): value}}
	let job = _Given & {#amended: merged, #dir: vars.dir}
	let scripts = parts.#Scripts & {"job": job, "settings": settings, done: #done}
	changes: {surface: job.declared != _given.declared, check: job.check != _given.check}
	set: {amended: merged, scripts.found}
	say: "amended: \(strings.Join([for key, _ in #data {key}], ", "))"
	gated: list.Contains([for key, changed in changes {changed && settings.relax[key] == "gate"}], true)

	globs: {
		effect: "git.changes"
		with: {dir: _main, base: vars.base, tree: vars.base, sets: surface: globs: job.surface}
		then: [
			{when: len(#data) == 0, invalid: "amend needs surface, check, title or body"},
			_OneLine & {#title: *#data.title | ""},
			{when: #done.globs.out.problem != "", invalid: #done.globs.out.problem},
			_Joined & {#globs: *#data.surface | []},
			for key in ["surface", "check"] if settings.relax[key] == "forbid" {
				{when: changes[key], deny: "this project's policy forbids amending the \(key)"}
			},
		]
	}
	lines: {
		effect: "shell.programs"
		after:  "globs"
		with:   scripts.scripts
		then: [{when: #done.scripts.out.problem != "", invalid: #done.scripts.out.problem}]
	}
	programs: {effect: "shell.programs", after: "scripts", when: scripts.names_one, with: scripts.programs}
}

_amendDoc: "Replaces surface, check, title or body."
_declined: "The amendment was rejected: "
_asks:     settings.relax.surface == "gate" || settings.relax.check == "gate"

// What was shown with another check no longer holds, but for the cycles that have ended.
_Anew: {
	#set: _
	set: {#set, evidence: {}, proved: "", redone: true}
	say: "the check has changed, so the proof starts again; your changes can stay"
}

states: {
	for mode, m in settings.modes for i, s in m.stages
	let here = "\(mode).\(s.name)" let first = "\(mode).\(m.stages[0].name)" {
		(here): on: amend: {
			doc:  _amendDoc
			last: true
			data: #Amended
			let amendment = _Amendment & {#data: data, #done: do}
			do: {globs: amendment.globs, scripts: amendment.lines, programs: amendment.programs}
			next: [
				if _asks {
					when: amendment.gated
					to:   "\(here).amending"
					set: {proposal: amendment.set, if strings.HasPrefix(vars.note, _declined) {note: ""}}
				},
				if i > 0 {_Anew & {when: amendment.changes.check && !vars.between, to: first, #set: amendment.set}},
				{set: amendment.set, say: amendment.say},
			]
		}
		if _asks {
			"\(here).amending": {
				let job = _Given & {#amended: vars.proposal.amended, #dir: vars.dir}
				gate: {
					ask: ["May \(run.id) be amended?", for line in (_Amends & {#from: _given, #to: job}).out {line}]
					reject: {
						data: reason: *"no reason was given" | string
						next: [{to: here, set: note: _declined + data.reason}]
					}
				}
				next: [
					if i > 0 {
						_Anew & {when: job.check != _given.check && !vars.between, to: first, #set: vars.proposal}
					},
					{to: here, set: vars.proposal},
				]
			}
		}
	}

	landing: gate: on: amend: {
		doc:  _amendDoc
		last: true
		data: #Amended
		let amendment = _Amendment & {#data: data, #done: do}
		do: {
			globs:    amendment.globs
			scripts:  amendment.lines
			programs: amendment.programs
			files: {effect: "git.changes", after: "programs", with: _binding}
		}
		next: [
			if _asks {{when: amendment.gated, deny: "that amendment needs its own approval; step `rework` first"}},
			_Anew & {when: amendment.changes.check, to: "proving", #set: amendment.set},
			{
				when: amendment.changes.surface || do.files.out.tree != vars.evidence[vars.proved].tree
				to:   "reworking"
				set:  amendment.set
				say:  "\(amendment.say); the work must be proved as it is now"
			},
			{to: "committing", set: amendment.set, say: amendment.say},
		]
	}
}

// How two jobs differ, as lines for a person.
_Amends: {
	#from: _
	#to:   _
	out: [for line in [
		if #from.declared != #to.declared {
			"The surface was \(strings.Join(#from.declared, " ")), and is amended to \(strings.Join(#to.declared, " "))"
		},
		if #from.check != #to.check {"The check was `\(#from.check)`, and is amended to `\(#to.check)`"},
	] {strings.Replace(line, "\n", "\\n", -1)}]
}
