package main

import "runtime/debug"

type versionCmd struct{}

func (versionCmd) Help() string {
	return `Example:

	machine version --json`
}

func (versionCmd) Run(a *app) error {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{Main: debug.Module{Version: "unknown"}}
	}
	if a.json {
		a.printJSON(struct {
			Version string `json:"version"`
			Go      string `json:"go"`
		}{info.Main.Version, info.GoVersion})
	} else {
		a.say("machine %s", info.Main.Version)
	}
	return nil
}
