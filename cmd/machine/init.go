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

type initCmd struct {
	Harness []string `enum:"claude,codex,gemini" placeholder:"NAME" help:"Install the hooks and skills for claude, codex or gemini instead."`
	Remove  bool     `help:"With --harness, take them out again."`
}

func (initCmd) Help() string {
	return `Writes a small commented lifecycle, .machine/example.cue, and a scenario for it. It overwrites nothing.

With --harness it merges our hooks into the project's settings, keeping all else, and installs a skill for each lifecycle. Run it again after changing a spec.

Example:

	machine init
	machine init --harness claude,codex`
}

func (c initCmd) Run(a *app) error {
	root, err := a.root()
	switch {
	case err != nil:
		return err
	case len(c.Harness) > 0:
		return c.setUp(a, root)
	case c.Remove:
		return invalid("--remove needs --harness claude, codex or gemini")
	}
	return a.create(filepath.Join(root, spec.Folder), []spec.File{
		{Name: "example.cue", Text: starterSpec},
		{Name: "tests/example.txtar", Text: starterScenario},
	}, "read them, then run `machine vet` and `machine test --cover`")
}
