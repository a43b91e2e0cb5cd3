package task

import (
	"list"
	"strings"

	"github.com/machine/machine/spec/parts"
)

// What a person is told of the work, at the gate and in a pull request.
_evidence: {
	let account = parts.#Account & {stages: settings.modes[_mode].stages, "vars": vars}
	let started = _Given & {#amended: {}, #dir: vars.dir}
	let forecast = vars.forecast
	warning: [for line in account.warning {"! \(line)"}]
	unusual: [for line in [
		for line in account.unusual {line},
		for line in (_Amends & {#from: started, #to: _given}).out {line},
		if !list.Contains(["", settings.setup], *input.setup | "") {
			"The task's own setup ran before its tests: `\(input.setup)`"
		},
		if forecast.unhooked != _|_ {"Commits that the worker made may have skipped the hooks and signing."},
		if forecast.strays != _|_ {"Its commits hold lines that the change does not show, in \(forecast.strays)"},
		if forecast.unpublished != _|_ {"The commit of a submodule has to be pushed first: \(forecast.unpublished)"},
	] {"! " + strings.Replace(line, "\n", "\\n", -1)}]
	shown:   account.shown
	besides: account.besides
}
