package execute

import (
	"list"
	"strings"
)

// The lines that every stage's instruction starts with.
_lead: [
	if vars.brief != "" {vars.brief + "\n"},
	"\(vars.id): \(vars.task.title). Read the task, \(_files.task)",
	for i, step in vars.task.steps let box = [if list.Contains(vars.ticks, i+1) {"[x]"}, "[ ]"][0] {
		"  \(i+1). \(box) \(step)"
	},
	if len(vars.task.read) > 0 {"Read these first, and little else:"},
	for entry in vars.task.read {"  \(entry)"},
	"If you have tools that work by symbol (Serena, a language server), " +
	"find, read and edit code by symbol and not by whole file.",
]

_redAgain: "The diagnosis has written the test: see it fail afresh. Change no production code yet."

// Those that it ends with: the rules that take judgment.
_trail: [
	if len(vars.task.forbidden) > 0 {"Forbidden, even to read: \(strings.Join(vars.task.forbidden, ", "))"},
	if vars.oracle == "" {"This project has no oracle, so only the check guards the change."},
	"- `tick` a step after its edit. Note a departure from the steps with `adapted`, and go on. Fix nothing unrelated.",
	"- `drift` if you need a file outside the surface or a forbidden one, " +
	"or the premise is false: the target is missing, or works already.",
	"- `question` only for a choice that users will see and that neither the task nor convention settles. " +
	"Make other choices yourself.",
	"- `finding` for something unrelated that you happened to see. Do not probe it. Most attempts have none.",
	"- `budget` at about 60% of your context, once the step in hand is finished.",
	"- `blocked` only for an outside condition that anyone can observe. Do not retry in a loop, or call it budget.",
	"Do this one task. Do not verify it yourself, write under .rune/, allocate ids or address the user. " +
	"Answer with the output of `machine return \(run.id)`.",
]
