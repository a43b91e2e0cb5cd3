package main

import (
	"runtime/debug"

	"github.com/machine/machine/cmd/internal/view"
)

type versionCmd struct{}

func (versionCmd) Help() string {
	return `Example:

	machine version --json`
}

func (versionCmd) Run(c *console) error { return c.show(version(), nil) }

func version() view.Version {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{Main: debug.Module{Version: "unknown"}}
	}
	return view.Version{Version: info.Main.Version, Go: info.GoVersion}
}
