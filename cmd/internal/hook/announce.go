package hook

import (
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/caller"
	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/hook/shell"
	"github.com/machine/machine/machine"
)

// announce tells a start or a step whose it is, where its variables will not.
func (k *hook) announce() {
	switch {
	case k.Session == "" || k.app.Getenv(caller.Override) != "":
	case k.use == harness.Starts:
		k.leave(k.project(), caller.ToolWords("start", k.input.Lifecycle))
	case k.use == harness.Steps:
		k.leave(k.project(), caller.ToolWords("step", k.input.Run))
	case k.harness.Nameless || slices.ContainsFunc(harness.Around(k.app.Getenv), func(h harness.Harness) bool { return h.Name != k.harness.Name }):
		for _, c := range k.commands {
			if c.Is("machine start|step", nil) {
				k.leave(c.Place(), slices.DeleteFunc(slices.Clone(c.Args), func(word string) bool { return strings.Contains(word, shell.Unknown) }))
			}
		}
	}
}

func (k *hook) leave(dir string, words []string) {
	if strings.Contains(dir, shell.Unknown) {
		dir = k.Dir
	}
	place, nowhere := machine.Locate(dir, k.app.Getenv("MACHINE_STATE"))
	if nowhere != nil {
		return // the command will say so
	}
	if err := caller.Announce(place.State, k.Session, words); err != nil {
		k.warn(err)
	}
}
