package main

import (
	"os"
	"path/filepath"

	"github.com/machine/machine/spec"
)

type ejectCmd struct {
	Builtin string `arg:"" name:"lifecycle" help:"The name of a built-in."`
}

func (ejectCmd) Help() string {
	return `The copy in .machine/NAME/ replaces the built-in for new runs, and gets no later upgrades. It is a CUE module, which the cue command and editors can check. To change only settings, or to add a gate or a rule, write .machine/NAME.cue instead.

Example:

	machine eject task`
}

func (c ejectCmd) Run(a *app) error {
	root, err := a.root()
	if err != nil {
		return err
	}
	files, err := spec.Eject(c.Builtin)
	if err != nil {
		return err
	}
	dir := filepath.Join(root, spec.Folder, c.Builtin)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return taken(relative(dir))
	}
	return a.create(dir, files, "edit the copy, then run `machine vet "+c.Builtin+"`")
}
