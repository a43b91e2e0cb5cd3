package main

import (
	"errors"
	"os"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

type vetCmd struct {
	Lifecycles []string `arg:"" optional:"" name:"lifecycle" sep:"none" help:"Names or paths. Default: all in .machine/, else the built-ins."`
}

func (vetCmd) Help() string {
	return `Lists each rule that it proved, and reports every fault with its position. Beyond what loading checks, it finds states that cannot reach an end, automatic loops with no exit, branches that are never taken, and returns that do not fit their format.

Example:

	machine vet .machine/release.cue`
}

type vetted struct {
	Lifecycle string      `json:"lifecycle"`
	States    int         `json:"states"`
	Rules     []spec.Rule `json:"rules"`
}

func (c vetCmd) Run(a *app) error {
	place, err := a.place()
	if err != nil {
		return err
	}
	names := c.Lifecycles
	if len(names) == 0 {
		if names = spec.Names(os.DirFS(place.Root)); len(names) == 0 {
			names = spec.Builtins()
		}
	}
	var faults spec.Errors
	sound := []vetted{}
	for _, name := range names {
		sp, err := vet(place, name)
		if errs, ok := errors.AsType[spec.Errors](err); ok {
			faults = append(faults, errs...)
			continue
		} else if err != nil {
			return err
		}
		sound = append(sound, vetted{sp.Name, len(sp.States), append([]spec.Rule{}, sp.Rules...)})
	}
	if faults != nil {
		err = faults
	}
	if a.json {
		a.printJSON(struct {
			Lifecycles []vetted `json:"lifecycles"`
			Error      *failure `json:"error,omitempty"`
		}{sound, failureOf(err)})
		return err
	}
	for _, v := range sound {
		a.say("%s: ok, %d states", v.Lifecycle, v.States)
		for _, r := range v.Rules {
			a.say("  proved %s: %s", r.Name, r)
		}
	}
	return err
}

func vet(place machine.Place, name string) (*spec.Spec, error) {
	src, err := place.Find(name)
	if err != nil {
		return nil, err
	}
	return spec.Vet(src)
}
