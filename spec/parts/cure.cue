package parts

import (
	"list"
	"path"
	"regexp"
	"strings"
)

// How a worker can change its job. A refusal that one of these would cure prints it.
#Cures: {
	// A command that takes surface=GLOB, and the folder that those are relative to.
	surface?: {command: string, dir: string, globs: [...string]}
	// Whole commands.
	check?:   string
	message?: string
}

// A text as one word of a shell line.
#Quoted: {
	text: string
	out: [if text =~ #"^[\w./-]+$"# {text}, "'\(strings.Replace(text, "'", #"'\''"#, -1))'"][0]
}

// The command that adds some files to the surface. Where they are many, it adds their folders.
_Widen: {
	#cure: _
	#files: [...string]
	let shallow = [for depth in [100, 3, 2, 1] {
		let names = [for file in #files {strings.Join(list.Take(strings.Split(file, "/"), depth), "/")}]
		[for name, _ in {for name in names {(name): true}} {name}]
	}]
	let few = [for names in shallow if len(names) <= 8 {names}, shallow[3]][0]
	let added = [for name in few {
		regexp.ReplaceAll(#"[*?\[{},]|\\"#, path.Rel("/\(#cure.dir)", "/\(name)", "unix"), "[$0]")
	}]
	out: strings.Join([
		#cure.command,
		for glob in #cure.globs {"surface=\((#Quoted & {text: glob}).out)"},
		for glob in added {"surface=\((#Quoted & {text: strings.Replace(glob, #"[\]"#, #"[\\]"#, -1)}).out)"},
	], " ")
}
