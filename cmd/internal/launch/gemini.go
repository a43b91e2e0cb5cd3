package launch

import (
	"path/filepath"

	"github.com/machine/machine/machine"
)

func gemini() client {
	return client{geminiLine, geminiLacks,
		"run `machine init --harness gemini --mcp`, whose checks run outside it",
		"run `machine init --harness gemini --mcp`, whose checks run outside it", ""}
}

func geminiLine(s Site) (Line, error) {
	l := Line{Dir: s.Top, Argv: []string{"gemini", "--approval-mode=auto_edit", "--include-directories=" + s.Folders[0], "--allowed-tools=activate_skill"}}
	for _, program := range append(s.programs(), "cd") {
		l.Argv = append(l.Argv, "--allowed-tools=run_shell_command("+program+")")
	}
	if s.MCP {
		l.Argv = append(l.Argv, "--allowed-tools=mcp_machine_*")
	}
	where := "; it has no sandbox unless you turn one on"
	if geminiSandboxed(s) {
		where = ", in its sandbox"
	}
	l.Grants = []string{"edit files here and in " + s.Folders[0] + ", and read skills, unasked", s.runs() + where}
	return l, nil
}

type geminiSettings struct {
	HooksConfig struct{ Enabled *bool }
	Security    struct {
		ToolSandboxing bool
		FolderTrust    struct{ Enabled *bool }
	}
}

func (s Site) geminiFile(name string) string { return s.home("GEMINI_CLI_HOME", "", ".gemini/"+name) }

func readGemini(s Site) (settings geminiSettings) {
	readJSON(s.geminiFile("settings.json"), &settings)
	readJSON(filepath.Join(s.Main, ".gemini", "settings.json"), &settings)
	return settings
}

func geminiSandboxed(s Site) bool { return readGemini(s).Security.ToolSandboxing }

func geminiLacks(s Site) (lacks []Lack) {
	if !geminiTrusts(s) {
		lacks = append(lacks, lack("it does not trust this folder, and so reads no hooks", "run `machine launch gemini` here once, and trust the folder"))
	}
	if on := readGemini(s).HooksConfig.Enabled; on != nil && !*on {
		lacks = append(lacks, lack("its settings turn all hooks off", "take hooksConfig.enabled out of them"))
	}
	if machine.Within(s.Main, s.Folders[0]) {
		lacks = append(lacks, lack("it reads no file that git excludes, as it does the worktrees in "+s.Folders[0],
			"set `worktrees` in the policy to a folder outside the checkout, or leave it out"))
	}
	// It mounts both read-only for a command, whatever its policies/sandbox.toml allows that command.
	if geminiSandboxed(s) && !s.MCP {
		lacks = append(lacks, lack("with security.toolSandboxing, no command may write to git's folder or to a worktree",
			"run `machine init --harness gemini --mcp`, whose checks run outside that sandbox"))
	}
	return lacks
}

// geminiTrusts goes by the rule for the longest path, as Gemini does.
func geminiTrusts(s Site) (trusted bool) {
	var settings geminiSettings
	readJSON(s.geminiFile("settings.json"), &settings)
	if on := settings.Security.FolderTrust.Enabled; on != nil && !*on || s.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return true
	}
	var rules map[string]string
	if file := s.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"); file != "" {
		readJSON(file, &rules)
	} else {
		readJSON(s.geminiFile("trustedFolders.json"), &rules)
	}
	longest := 0
	for path, rule := range rules {
		dir := path
		if rule == "TRUST_PARENT" {
			dir = filepath.Dir(path)
		}
		if machine.Within(dir, s.Main) && len(path) > longest {
			longest, trusted = len(path), rule != "DO_NOT_TRUST"
		}
	}
	return trusted
}
