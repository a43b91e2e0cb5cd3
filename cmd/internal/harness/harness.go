// Package harness brings lifecycles to coding agents: it answers their hooks,
// installs those in a project's settings, and writes skills.
package harness

import (
	"fmt"
	"strings"
)

// A Harness is one coding agent's program, and how it talks to hooks.
type Harness struct {
	Name string
	// Where a project keeps its hooks and its skills.
	settings, skills string
	comments         bool // the settings may hold comments
	timeout          int  // of a hook, in the harness's own unit
	events           []subscription
	advice           string
	project          string // the variable that names the project's folder

	plainDecision bool // a denial is {"decision": "deny"} at every event
	answersStop   bool // a stop that may go ahead needs an object too
}

// A subscription is an event that we listen to.
type subscription struct {
	name  string
	kind  kind
	tools []tool
}

// A kind says what an event asks.
type kind int

const (
	ignored kind = iota
	beforeTool
	stopping
	workerStopping
	starting
)

// A tool is one that we judge.
type tool struct {
	name string
	use  use
}

// A use is what a tool does with its input.
type use int

const (
	writes use = iota + 1
	reads
	patches
	runs
	asks
	handsBack
)

// Named returns the harness that a command line names.
func Named(name string) (Harness, error) {
	switch name {
	case "claude":
		return Harness{Name: name, settings: ".claude/settings.json", skills: ".claude/skills", timeout: 30, project: "CLAUDE_PROJECT_DIR",
			advice: "start Claude Code anew, and look at /hooks",
			events: []subscription{
				{"PreToolUse", beforeTool, []tool{{"Edit", writes}, {"MultiEdit", writes}, {"Write", writes}, {"NotebookEdit", writes},
					{"Read", reads}, {"Grep", reads}, {"Bash", runs}, {"PowerShell", runs}, {"Monitor", runs},
					{"AskUserQuestion", asks}, {"SubagentHandback", handsBack}}},
				{"Stop", stopping, nil}, {"SubagentStop", workerStopping, nil}, {"SessionStart", starting, nil},
			}}, nil
	case "codex":
		return Harness{Name: name, settings: ".codex/hooks.json", skills: ".agents/skills", timeout: 30, answersStop: true,
			advice: "trust the hooks in Codex's /hooks; until then it skips them",
			events: []subscription{
				{"PreToolUse", beforeTool, []tool{{"Bash", runs}, {"apply_patch", patches}}},
				{"Stop", stopping, nil}, {"SubagentStop", workerStopping, nil}, {"SessionStart", starting, nil},
			}}, nil
	case "gemini":
		return Harness{Name: name, settings: ".gemini/settings.json", skills: ".gemini/skills", comments: true, timeout: 30_000, plainDecision: true,
			advice: "start Gemini CLI anew",
			events: []subscription{
				{"BeforeTool", beforeTool, []tool{{"write_file", writes}, {"replace", writes}, {"read_file", reads}, {"run_shell_command", runs}}},
				// No event follows its compaction, so each prompt gets the reminder.
				{"AfterAgent", stopping, nil}, {"SessionStart", starting, nil}, {"BeforeAgent", starting, nil},
			}}, nil
	}
	return Harness{}, fmt.Errorf("unknown harness %q: it is claude, codex or gemini", name)
}

func (h Harness) subscription(event string) subscription {
	for _, s := range h.events {
		if s.name == event {
			return s
		}
	}
	return subscription{}
}

func (s subscription) use(name string) use {
	for _, t := range s.tools {
		if t.name == name {
			return t.use
		}
	}
	return 0
}

func (s subscription) matcher() string {
	var names []string
	for _, t := range s.tools {
		names = append(names, t.name)
	}
	return strings.Join(names, "|")
}
