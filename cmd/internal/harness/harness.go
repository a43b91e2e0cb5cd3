// Package harness describes the programs of coding agents: where each keeps its settings, and how it talks to hooks.
package harness

import (
	"fmt"
	"strings"
)

// A Harness is one coding agent's program, and how it talks to hooks.
type Harness struct {
	Name string
	// Where a project keeps its hooks and its skills.
	Settings, Skills string
	Comments         bool // the settings may hold comments
	Timeout          int  // of a hook, in the harness's own unit
	Events           []Subscription
	Advice           string
	Project          string // the variable that names the project's folder

	PlainDecision bool // a denial is {"decision": "deny"} at every event
	AnswersStop   bool // a stop that may go ahead needs an object too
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
)

// Named returns the harness that a command line names.
func Named(name string) (Harness, error) {
	switch name {
	case "claude":
		return Harness{Name: name, Settings: ".claude/settings.json", Skills: ".claude/skills", Timeout: 30, Project: "CLAUDE_PROJECT_DIR",
			Advice: "start Claude Code anew, and look at /hooks",
			Events: []Subscription{
				{"PreToolUse", BeforeTool, []Tool{{"Edit", Writes}, {"MultiEdit", Writes}, {"Write", Writes}, {"NotebookEdit", Writes},
					{"Read", Reads}, {"Grep", Reads}, {"Bash", Runs}, {"PowerShell", Runs}, {"Monitor", Runs},
					{"AskUserQuestion", Asks}, {"SubagentHandback", HandsBack}}},
				{"Stop", Stopping, nil}, {"SubagentStop", WorkerStopping, nil}, {"SessionStart", Starting, nil},
			}}, nil
	case "codex":
		return Harness{Name: name, Settings: ".codex/hooks.json", Skills: ".agents/skills", Timeout: 30, AnswersStop: true,
			Advice: "trust the hooks in Codex's /hooks; until then it skips them",
			Events: []Subscription{
				{"PreToolUse", BeforeTool, []Tool{{"Bash", Runs}, {"apply_patch", Patches}}},
				{"Stop", Stopping, nil}, {"SubagentStop", WorkerStopping, nil}, {"SessionStart", Starting, nil},
			}}, nil
	case "gemini":
		return Harness{Name: name, Settings: ".gemini/settings.json", Skills: ".gemini/skills", Comments: true, Timeout: 30_000, PlainDecision: true,
			Advice: "start Gemini CLI anew",
			Events: []Subscription{
				{"BeforeTool", BeforeTool, []Tool{{"write_file", Writes}, {"replace", Writes}, {"read_file", Reads}, {"run_shell_command", Runs}}},
				// No event follows its compaction, so each prompt gets the reminder.
				{"AfterAgent", Stopping, nil}, {"SessionStart", Starting, nil}, {"BeforeAgent", Starting, nil},
			}}, nil
	}
	return Harness{}, fmt.Errorf("unknown harness %q: it is claude, codex or gemini", name)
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
