package main

import (
	"slices"
	"strings"
)

const effectsIntro = "# Effects\n\n" +
	"An effect is something that `machine` does for a lifecycle, such as running a command or making a commit. " +
	"A spec asks for one with `do: NAME: {effect: \"…\", with: {…}}`, and reads its result at `do.NAME.out`. " +
	"[The language](../language.md#effects) says when effects run, and what happens if one fails.\n\n" +
	"Each family below has a page. There, an effect's table `with` lists its arguments, and `out` the fields of its result. " +
	"A `?` marks a field that may be absent. Relative paths start from `run.dir`, the folder in which the run was started.\n"

// A family is the effects that share a page.
type family struct {
	title, page string
	prefixes    []string // of the effects' names, up to the dot
	intro       string
}

func (f family) has(effect string) bool {
	prefix, _, _ := strings.Cut(effect, ".")
	return slices.Contains(f.prefixes, prefix)
}

var families = []family{{
	title: "Commands", page: "commands.md", prefixes: []string{"exec", "shell", "env", "args"},
	intro: "These effects run a program, or read what a shell would: a line, its arguments, a variable. " +
		"To run tests as evidence, use [`check`](check.md) in place of `exec`.",
}, {
	title: "Checks", page: "check.md", prefixes: []string{"check"},
	intro: "`check` is the effect by which a lifecycle runs tests. " +
		"Unlike [`exec`](commands.md#exec), it notes exactly which files it ran on, as a git tree, so that [an audit](../trust.md#audit) can run it again. " +
		"[What a green proves](../proof.md) shows how `task` uses it.",
}, {
	title: "Files", page: "files.md", prefixes: []string{"file"},
	intro: "These effects read, find and write plain files. " +
		"To read the structure of one, see [the effects for documents](documents.md).",
}, {
	title: "Documents", page: "documents.md", prefixes: []string{"doc"},
	intro: "These effects turn Markdown, YAML and loosely written text into data that a spec can test, and make small edits to files that people keep too.",
}, {
	title: "Git", page: "git.md", prefixes: []string{"git", "record"},
	intro: "These effects do a lifecycle's git work: they make worktrees, compare, commit, merge, land and push. " +
		"Many take or give a tree, which is git's name for the content of all the files at one moment, whether or not it has been committed.",
}, {
	title: "Runs", page: "runs.md", prefixes: []string{"run", "graph"},
	intro: "With these effects a run starts, steps and looks at other runs, and puts work in order. " +
		"To wait for another run, use [an awaiting state](../language.md#awaiting).",
}, {
	title: "Claims", page: "claims.md", prefixes: []string{"claim", "id", "turn"},
	intro: "With these effects the runs of one store share things out: places in a named pool, numbers such as ports or ids, and turns in a queue. " +
		"To wait for a place, use [an awaiting state](../language.md#awaiting).",
}}
