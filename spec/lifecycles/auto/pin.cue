package lifecycle

import (
	paths "path"
	"strings"
)

states: pinning: {
	doc: "Moves to the checkout that CLAUDE_AUTO_REPO names, if it is one of this repository."
	let dir = paths.Resolve(run.dir, vars.pin, "unix")
	let there = do.named.out
	do: named: {effect: "git.checkout", with: "dir": dir}

	let ours = there.main == vars.main && (vars.main != "" || dir == run.dir)
	let again = strings.Join([
		"CLAUDE_AUTO_REPO= machine -C \((_quoted & {#text: dir}).text) start auto",
		for key in ["args", "situation"] if input[key] != "" {"\(key)=\((_quoted & {#text: input[key]}).text)"},
		for key in ["conversation", "detect"] if input[key] {"\(key)=true"},
	], " ")
	let moved = {(_place & {#of: there}).set, pinned: there.root != "" && there.root != vars.root}
	next: [
		{when: !there.exists, invalid: "CLAUDE_AUTO_REPO names \(dir), which cannot be found: unset or correct it"},
		{
			when:    !ours
			invalid: "CLAUDE_AUTO_REPO names \(dir), which is not in this repository: unset it, or run `\(again)`"
		},
		{to: "parsing", set: moved},
	]
}

// One word for a shell.
_quoted: {
	#text: string
	text:  "'" + strings.Replace(#text, "'", #"'\''"#, -1) + "'"
}
