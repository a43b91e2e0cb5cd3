package main

import (
	_ "embed"
	"path/filepath"

	"github.com/machine/machine/spec"
)

var (
	//go:embed starter/example.cue
	starterSpec string
	//go:embed starter/example.txtar
	starterScenario string
)

type initCmd struct{}

func (initCmd) Help() string {
	return `Writes a small commented lifecycle, .machine/example.cue, and a scenario for it. It overwrites nothing.

Example:

	machine init`
}

func (initCmd) Run(a *app) error {
	root, err := a.root()
	if err != nil {
		return err
	}
	return a.create(filepath.Join(root, spec.Folder), []spec.File{
		{Name: "example.cue", Text: starterSpec},
		{Name: "tests/example.txtar", Text: starterScenario},
	}, "read them, then run `machine vet` and `machine test --cover`")
}
