// Package harness describes the programs of coding agents: where each keeps its settings, and how it talks to hooks.
package harness

import (
	"fmt"
	"slices"
	"strings"
)

// A Harness is one coding agent's program, and how it talks to hooks.
type Harness struct {
	Name, Title string
	// Where a project keeps its hooks, its skills and its MCP servers. A plugin registers the last itself.
	Settings, Skills, Servers string
	FormerSkills              string // where an earlier release put its skills, if elsewhere
	Plugin                    bool   // the hooks are a program, and no JSON
	Comments                  bool   // the settings may hold comments
	Timeout                   int    // of a hook, in the harness's own unit
	Events                    []Subscription

	// Its variables: those that hold a conversation's id, the best first; those that show
	// that a command is its own, or is in its sandbox; and the one that names the project's folder.
	IDs, Marks, Sandboxed []string
	Project               string
	// Nameless says that only its hooks are told the id.
	Nameless bool

	PlainDecision bool // a denial is {"decision": "deny"} at every event
	AnswersStop   bool // a stop that may go ahead needs an object too
	PinsHooks     bool // it skips a hook whose text has changed, until the user trusts it anew
}

// A Subscription is an event that we listen to.
type Subscription struct {
	Name  string
	Kind  Kind
	Tools []Tool
}

// A Kind says what an event asks.
type Kind int

const (
	Ignored Kind = iota
	BeforeTool
	Stopping
	WorkerStopping
	Starting
)

// A Tool is one that we judge.
type Tool struct {
	Name string
	Use  Use
}

// A Use is what a tool does with its input.
type Use int

const (
	Writes Use = iota + 1
	Reads
	Patches
	Runs
	Asks
	HandsBack
	Starts // a run, by MCP
	Steps
)

// Passed is a prefix with which a variable gets through Gemini CLI, which drops most others in CI.
const Passed = "GEMINI_CLI_"

// Require is the variable in which a hook is given the line that starts a run, if the project requires one.
const Require = "MACHINE_REQUIRE"

// sharedSkills is read by all but Claude Code.
const sharedSkills = ".agents/skills"

// All is the harnesses that we know.
var All = []Harness{{
	Name: "claude", Title: "Claude Code", Settings: ".claude/settings.json", Skills: ".claude/skills", Servers: ".mcp.json", Timeout: 30,
	IDs: []string{"CLAUDE_CODE_SESSION_ID"}, Marks: []string{"CLAUDE_CODE_CHILD_SESSION"}, Sandboxed: []string{"SANDBOX_RUNTIME"},
	Project: "CLAUDE_PROJECT_DIR",
	Events: []Subscription{
		{"PreToolUse", BeforeTool, []Tool{{"Edit", Writes}, {"MultiEdit", Writes}, {"Write", Writes}, {"NotebookEdit", Writes},
			{"Read", Reads}, {"Grep", Reads}, {"Bash", Runs}, {"PowerShell", Runs}, {"Monitor", Runs},
			{"AskUserQuestion", Asks}, {"SubagentHandback", HandsBack}, {"mcp__machine__start", Starts}, {"mcp__machine__step", Steps}}},
		{"Stop", Stopping, nil}, {"SubagentStop", WorkerStopping, nil}, {"SessionStart", Starting, nil},
	},
}, {
	Name: "codex", Title: "Codex", Settings: ".codex/hooks.json", Skills: sharedSkills, Servers: ".codex/config.toml", Timeout: 30,
	// A subagent has a thread of its own.
	IDs: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"}, Sandboxed: []string{"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_NETWORK_PROXY_ACTIVE"},
	AnswersStop: true, PinsHooks: true,
	Events: []Subscription{
		{"PreToolUse", BeforeTool, []Tool{{"Bash", Runs}, {"apply_patch", Patches}}},
		{"Stop", Stopping, nil}, {"SubagentStop", WorkerStopping, nil}, {"SessionStart", Starting, nil},
	},
}, {
	Name: "gemini", Title: "Gemini CLI", Settings: ".gemini/settings.json", Skills: sharedSkills, Servers: ".gemini/settings.json",
	FormerSkills: ".gemini/skills", Comments: true, Timeout: 30_000, PlainDecision: true,
	// Its sandbox leaves no sign of its own.
	IDs: []string{"GEMINI_SESSION_ID"}, Marks: []string{"GEMINI_CLI"}, Sandboxed: []string{"GEMINI_CLI"}, Nameless: true,
	Events: []Subscription{
		{"BeforeTool", BeforeTool, []Tool{{"write_file", Writes}, {"replace", Writes}, {"read_file", Reads}, {"grep_search", Reads},
			{"run_shell_command", Runs}, {"mcp_machine_start", Starts}, {"mcp_machine_step", Steps}}},
		// No event follows its compaction, so each prompt gets the reminder.
		{"AfterAgent", Stopping, nil}, {"SessionStart", Starting, nil}, {"BeforeAgent", Starting, nil},
	},
}, {
	Name: "opencode", Title: "OpenCode", Settings: ".opencode/plugins/machine.ts", Skills: sharedSkills, Plugin: true, PlainDecision: true,
	IDs: []string{"OPENCODE_SESSION_ID"}, Marks: []string{"OPENCODE"}, // our plugin sets the id
	Events: []Subscription{
		{"tool.execute.before", BeforeTool, []Tool{{"write", Writes}, {"edit", Writes}, {"apply_patch", Patches},
			{"read", Reads}, {"grep", Reads}, {"bash", Runs}, {"question", Asks}, {"machine_start", Starts}, {"machine_step", Steps}}},
		{"session.idle", Stopping, nil}, {"chat.message", Starting, nil}, {"experimental.session.compacting", Starting, nil},
	},
}}

// Named returns the harness that a command line names.
func Named(name string) (Harness, error) {
	for _, h := range All {
		if h.Name == name {
			return h, nil
		}
	}
	return Harness{}, fmt.Errorf("unknown harness %q: it is claude, codex, gemini or opencode", name)
}

// Sign names a variable which shows that h has started the process, or gives "".
func (h Harness) Sign(getenv func(string) string) string {
	for _, name := range slices.Concat(h.Marks, h.IDs) {
		if getenv(name) != "" {
			return name
		}
	}
	return ""
}

// Around lists the harnesses that a process runs under. There are several if one agent has started another.
func Around(getenv func(string) string) []Harness {
	return slices.DeleteFunc(slices.Clone(All), func(h Harness) bool { return h.Sign(getenv) == "" })
}

// Subscription is the zero one for an event that we do not listen to.
func (h Harness) Subscription(event string) Subscription {
	for _, s := range h.Events {
		if s.Name == event {
			return s
		}
	}
	return Subscription{}
}

// Use is zero for a tool that we do not judge.
func (s Subscription) Use(name string) Use {
	for _, t := range s.Tools {
		if t.Name == name {
			return t.Use
		}
	}
	return 0
}

// Matcher is the pattern of the tools, as settings write it.
func (s Subscription) Matcher() string {
	var names []string
	for _, t := range s.Tools {
		names = append(names, t.Name)
	}
	return strings.Join(names, "|")
}
