package task

import (
	"list"
	"path"
	"strings"

	"github.com/machine/machine/spec/parts"
)

_mode:    settings.pairs[input.type]
_project: settings.oracle != ""
_branch:  "task/\(run.id)"
_here:    input.worktree != _|_
_title:   *vars.amended.title | input.title
_body: [if vars.amended.body != _|_ {vars.amended.body}, *input.body | ""][0]
_message: strings.TrimSpace("\(_title)\n\n\(_body)")

// A program that steps the run without the runtime may give no run.main.
_main: *run.main | vars.main
_worktree: [if _here {vars.worktree}, "\((_Worktrees & {#main: _main}).out)/\(run.id)"][0]
_Worktrees: {
	#main: string
	if settings.worktrees == "" {out: "\(#main).worktrees"}
	if settings.worktrees != "" {out: path.Resolve(#main, settings.worktrees, "unix")}
}

// What the task gives, as amended, seen from the top of the checkout. What the project gives starts there.
_Given: {
	#amended: _
	#dir:     string

	let own = {
		for key in ["check", "surface", "oracle", "setup", "tests", "source"]
		let value = [if #amended[key] != _|_ {#amended[key]}, if input[key] != _|_ {input[key]}]
		if len(value) > 0 {(key): value[0]}
	}
	let escaped = strings.Replace(strings.Replace(#dir, "[", "[[]", -1), "{", "[{]", -1)
	let placed = {
		if #dir == "" {own}
		if #dir != "" {
			let enter = "cd \((parts.#Quoted & {text: "./\(#dir)"}).out) &&"
			for key in ["check", "oracle", "setup"] let line = *own[key] | "" if line != "" {
				(key): [if line =~ "[;&|#\n]" {"\(enter) (\n\(line)\n)"}, "\(enter) \(line)"][0]
			}
			for key in ["surface", "tests", "source"] if own[key] != _|_ {
				(key): [for glob in own[key] {path.Join([escaped, glob], "unix")}]
			}
		}
	}
	check: [if placed.check != _|_ {placed.check}, if settings.check != "" {settings.check}, settings.oracle][0]
	if !_project {
		oracle: [if placed.oracle != _|_ {placed.oracle}, check][0]
		own_oracle: ""
	}
	if _project {
		oracle: settings.oracle
		own_oracle: [if (*placed.oracle | oracle) != oracle {placed.oracle}, ""][0]
	}
	let ownSetup = *placed.setup | ""
	setup: [
		if settings.setup == "" || ownSetup == settings.setup {ownSetup},
		if ownSetup == "" {settings.setup},
		"(\n\(settings.setup)\n) && (\n\(ownSetup)\n)",
	][0]
	declared: [if placed.surface != _|_ {placed.surface}, settings.surface][0]
	tests: [if placed.tests != _|_ {placed.tests}, settings.tests][0]
	source: [if placed.source != _|_ {placed.source}, []][0]
	surface: list.Concat([declared, tests])
	programs: []
}

_given: _Given & {#amended: vars.amended, #dir: vars.dir}

_job: {
	main:     _main
	into:     _upstream
	base:     vars.base
	worktree: _worktree
	branch:   _branch
	mode:     _mode
	if _here {borrowed: {back: vars.back, beside: (_Worktrees & {#main: _main}).out}}

	check:      _given.check
	oracle:     _given.oracle
	own_oracle: _given.own_oracle
	setup:      _given.setup
	declared:   _given.declared
	surface:    _given.surface
	tests:      _given.tests
	source:     _given.source
	expect:     "\(*input.expect | "")"
	usual:      settings.tests
	manifests:  settings.proof.manifests
	configs:    settings.proof.configs
	protected:  settings.protected
	carry:      settings.carry
	docs:       settings.docs
	only_docs:  input.type == "docs" && _mode == "stays_green"
	tolerant:   true
}

// The globs that were probably meant as several: those with a comma outside brackets, or a space after a star.
_Joined: {
	#globs: [...string]
	let joined = [for glob in #globs if glob =~ #"^([^{\[]|\{[^{}]*\}|\[[^\]]*\])*(,|\* )"# {glob}]
	when:    len(joined) > 0
	invalid: "\(strings.Join(joined, "; ")) looks like several globs; " +
		"repeat the key for each, or write [,] or [ ] for a character of a name"
}

_OneLine: {
	#title:  string
	when:    strings.ContainsAny(#title, "\n\r")
	invalid: "title is the commit's subject, so it must be one line; the rest goes in body"
}
