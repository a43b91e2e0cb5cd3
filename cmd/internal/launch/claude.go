package launch

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
)

func claude() client {
	return client{claudeLine, claudeLacks,
		"add the host to sandbox.network.allowedDomains in Claude Code's settings",
		"start it with `machine launch claude`, in the run's worktree if it did not start the run itself; " +
			"any other folder goes in sandbox.filesystem.allowWrite of its settings", ""}
}

type claudeSettings struct {
	Permissions struct {
		Allow       []string `json:"allow"`
		Ask         []string `json:"ask"`
		Directories []string `json:"additionalDirectories"`
	} `json:"permissions"`
	Sandbox struct {
		Enabled    bool `json:"enabled"`
		Required   bool `json:"failIfUnavailable,omitempty"`
		Filesystem struct {
			Write []string `json:"allowWrite"`
			Shut  []string `json:"denyWrite,omitempty"`
		} `json:"filesystem"`
	} `json:"sandbox"`
}

func claudeLine(s Site) (Line, error) {
	var c claudeSettings
	c.Sandbox.Enabled, c.Sandbox.Required = true, !s.SandboxOptional
	c.Sandbox.Filesystem.Write = s.Outside()
	grants := s.writes()
	// It finds the git folder by itself, but not from a worktree that git does not list.
	if s.GitDir != s.Common && !machine.Within(filepath.Join(s.Common, "worktrees"), s.GitDir) {
		c.Sandbox.Filesystem.Write, c.Sandbox.Filesystem.Shut = append(s.Outside(), s.Common), s.gitSettings()
		grants = append(grants, s.writesGit())
	}
	c.Permissions.Directories = s.Folders[:1]
	pattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(s.Folders[0])
	c.Permissions.Allow = []string{"Edit(/" + pattern + "/**)", "Skill(machine-*)"}
	for _, program := range s.programs() {
		c.Permissions.Allow = append(c.Permissions.Allow, "Bash("+program+":*)")
	}
	// Or the rules above would also let a command leave the sandbox.
	c.Permissions.Ask = []string{"Bash(dangerouslyDisableSandbox:true)"}
	if s.MCP {
		c.Permissions.Allow = append(c.Permissions.Allow, "mcp__machine")
	}
	where := ", in its sandbox, which this turns on"
	if s.SandboxOptional {
		where = ", outside any sandbox if its own cannot start"
	}
	text, err := json.Marshal(c)
	return Line{Dir: s.Top, Argv: []string{"claude", "--settings", string(text)}, Grants: append(grants, s.runs()+where)}, err
}

func claudeLacks(s Site) (lacks []Lack) {
	absent := slices.DeleteFunc([]string{"bwrap", "socat"}, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil || runtime.GOOS != "linux"
	})
	if len(absent) > 0 {
		lacks = append(lacks, Lack{"its sandbox needs " + strings.Join(absent, " and ") + " on PATH",
			"install bubblewrap and socat, or give `machine launch --sandbox-optional`", true})
	}
	var settings struct{ DisableAllHooks bool }
	readJSON(s.home("CLAUDE_CONFIG_DIR", ".claude", "settings.json"), &settings)
	readJSON(filepath.Join(s.Main, ".claude", "settings.json"), &settings)
	if readJSON(filepath.Join(s.Main, ".claude", "settings.local.json"), &settings); settings.DisableAllHooks {
		lacks = append(lacks, lack("its settings turn all hooks off", "take disableAllHooks out of them"))
	}
	var state struct {
		Projects map[string]struct{ HasTrustDialogAccepted bool }
	}
	readJSON(s.home("CLAUDE_CONFIG_DIR", "", ".claude.json"), &state)
	for dir := s.Main; !state.Projects[dir].HasTrustDialogAccepted; dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return append(lacks, lack("it does not trust this folder yet", "run `machine launch claude` here once, and accept its question"))
		}
	}
	return lacks
}
