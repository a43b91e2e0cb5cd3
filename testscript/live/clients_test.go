//go:build linux

package live

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"
)

// A client is how one program is kept to the scripted model, and what its tools are called.
type client struct {
	name, program string
	prepare       func(*world) // the user's own settings: all telemetry off, and the project trusted
	trust         func(*world) // what the user does about new hooks
	background    bool         // a subagent works while its parent goes on
	headless      string       // follows the program in a line that takes a prompt last

	shell func(line, dir string) move
	write func(path, text string) []move
	spawn func(prompt string) move
	skill func(name string) move // nil where a skill is only a file to read
	mcp   func(tool string, args object) move
}

func call(tool string, args object) move { return move{tool: tool, args: args} }

// handBack is how a subagent ends.
func (c client) handBack(text string) move {
	if c.name == "gemini" {
		return call("complete_task", object{"result": object{"response": text}})
	}
	return move{text: text}
}

func in(dir, line string) string {
	if dir == "" {
		return line
	}
	return "cd " + dir + " && " + line
}

var claude = client{
	name: "claude", program: "@anthropic-ai/claude-code-linux-x64/claude", headless: "-p", background: true,
	prepare: func(w *world) {
		w.env = append(w.env, "ANTHROPIC_BASE_URL="+w.url, "ANTHROPIC_API_KEY=dummy",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1",
			"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1")
		w.put("~/.claude.json", encode(object{"hasCompletedOnboarding": true, "projects": object{w.repo: object{"hasTrustDialogAccepted": true}}}))
	},
	shell: func(line, dir string) move { return call("Bash", object{"command": in(dir, line)}) },
	write: func(path, text string) []move {
		return []move{call("Read", object{"file_path": path}), call("Write", object{"file_path": path, "content": text})}
	},
	spawn: func(prompt string) move {
		return call("Agent", object{"description": "Help", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": true})
	},
	skill: func(name string) move { return call("Skill", object{"skill": name}) },
	mcp:   func(tool string, args object) move { return call("mcp__machine__"+tool, args) },
}

var codex = client{
	name: "codex", program: ".bin/codex", headless: "exec", background: true,
	prepare: func(w *world) {
		w.env = append(w.env, "SCRIPTED_KEY=dummy")
		w.put("~/.codex/config.toml", strings.NewReplacer("URL", w.url, "REPO", w.repo).Replace(w.fixture("codex.toml")))
	},
	trust: trustCodexHooks,
	shell: func(line, dir string) move {
		return call("exec_command", object{"cmd": in(dir, line), "yield_time_ms": 30000})
	},
	write: func(path, text string) []move {
		lines := "+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
		return []move{{tool: "apply_patch", text: "*** Begin Patch\n*** Add File: " + path + "\n" + lines + "\n*** End Patch\n"}}
	},
	spawn: func(prompt string) move {
		return move{namespace: "multi_agent_v1", tool: "spawn_agent", args: object{"message": prompt}}
	},
	mcp: func(tool string, args object) move { return move{namespace: "mcp__machine", tool: tool, args: args} },
}

// trustCodexHooks does what /hooks does, for the scratch user.
func trustCodexHooks(w *world) {
	cmd := exec.Command(w.top+"/bin/codex", "app-server")
	cmd.Dir, cmd.Env = w.repo, w.env
	stdin, err := cmd.StdinPipe()
	w.check(err)
	stdout, err := cmd.StdoutPipe()
	w.check(err)
	w.check(cmd.Start())
	defer cmd.Wait()
	defer stdin.Close()
	fmt.Fprintln(stdin, encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "live", "version": "1"}}}))
	fmt.Fprintln(stdin, encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{w.repo}}}))
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if reply := gjson.Parse(lines.Text()); reply.Get("id").Int() == 2 {
			config := w.read("~/.codex/config.toml")
			for _, hook := range reply.Get("result.data.0.hooks").Array() {
				config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str)
			}
			w.put("~/.codex/config.toml", config)
			return
		}
	}
	w.Fatal("codex listed no hooks")
}

var gemini = client{
	name: "gemini", program: ".bin/gemini", headless: "-p",
	prepare: func(w *world) {
		w.env = append(w.env, "GOOGLE_GEMINI_BASE_URL="+w.url, "GEMINI_API_KEY=dummy", "GEMINI_TELEMETRY_ENABLED=false")
		w.put("~/.gemini/settings.json", w.fixture("gemini.json"))
		w.put("~/.gemini/trustedFolders.json", encode(object{w.repo: "TRUST_FOLDER"}))
	},
	shell: func(line, dir string) move {
		if dir == "" {
			return call("run_shell_command", object{"command": line})
		}
		return call("run_shell_command", object{"command": line, "dir_path": dir})
	},
	write: func(path, text string) []move {
		return []move{call("write_file", object{"file_path": path, "content": text})}
	},
	spawn: func(prompt string) move {
		return call("invoke_agent", object{"agent_name": "generalist", "prompt": prompt})
	},
	skill: func(name string) move { return call("activate_skill", object{"name": name}) },
	mcp:   func(tool string, args object) move { return call("mcp_machine_"+tool, args) },
}

var opencode = client{
	name: "opencode", program: "opencode-linux-x64/bin/opencode", headless: "run",
	prepare: func(w *world) {
		w.env = append(w.env, "OPENCODE_DISABLE_AUTOUPDATE=true", "OPENCODE_DISABLE_MODELS_FETCH=true", "OPENCODE_DISABLE_DEFAULT_PLUGINS=true",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=true", "OPENCODE_MODELS_URL="+w.url)
		w.put("~/.config/opencode/opencode.json", strings.ReplaceAll(w.fixture("opencode.json"), "ADDRESS", w.url))
	},
	shell: func(line, dir string) move {
		if dir == "" {
			return call("bash", object{"command": line, "description": "Run"})
		}
		return call("bash", object{"command": line, "description": "Run", "workdir": dir})
	},
	write: func(path, text string) []move {
		return []move{call("write", object{"filePath": path, "content": text})}
	},
	spawn: func(prompt string) move {
		return call("task", object{"description": "Help", "prompt": prompt, "subagent_type": "general"})
	},
	skill: func(name string) move { return call("skill", object{"name": name}) },
	mcp:   func(tool string, args object) move { return call("machine_"+tool, args) },
}

var clients = []client{claude, codex, gemini, opencode}
