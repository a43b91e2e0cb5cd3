package main

import (
	"os"
	"os/exec"
	"slices"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/spec"
)

// setUp plans for every harness before it writes for any, so that a bad file changes nothing.
func (c initCmd) setUp(a *app, root string) error {
	var skills []harness.Skill
	if !c.Remove {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(spec.Builtins(), spec.Names(os.DirFS(root))...)))) {
			skill, err := a.skill(name)
			if err != nil {
				return err
			}
			skills = append(skills, skill)
		}
	}
	changes, advice := []harness.Change{}, []string{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.Harness))) {
		h, err := harness.Named(name)
		if err != nil {
			return err
		}
		var planned []harness.Change
		if c.Remove {
			planned, err = h.Uninstall(root)
		} else if planned, err = h.Install(root, skills); planned != nil {
			advice = append(advice, h.Advice())
		}
		if err != nil {
			return err
		}
		changes = append(changes, planned...)
	}
	for i, change := range changes {
		if err := change.Apply(root); err != nil {
			return err
		}
		changes[i].Path = relative(change.Path)
	}
	if _, err := exec.LookPath("machine"); err != nil && !c.Remove {
		a.warn("warning: the hooks call machine, which is not on PATH")
	}
	a.showChanges(changes, advice)
	return nil
}

func (a *app) showChanges(changes []harness.Change, advice []string) {
	if a.json {
		a.printJSON(struct {
			Changes []harness.Change `json:"changes"`
			Next    []string         `json:"next"`
		}{changes, advice})
		return
	}
	if len(changes) == 0 {
		a.say("nothing to change")
	}
	for _, c := range changes {
		if c.Action == harness.Kept {
			a.say("%s %s: it has changes that machine did not make; delete it if you do not want them", c.Action, c.Path)
		} else {
			a.say("%s %s", c.Action, c.Path)
		}
	}
	for _, text := range advice {
		a.say("next: %s", text)
	}
}
