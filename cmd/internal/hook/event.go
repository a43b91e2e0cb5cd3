package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/spec/data"
)

// An event is the part of a hook's input that we read. Harnesses add fields freely.
type event struct {
	Name       string           `json:"hook_event_name"`
	Session    string           `json:"session_id"`
	Agent      string           `json:"agent_id"` // in a subagent
	Dir        string           `json:"cwd"`
	Tool       string           `json:"tool_name"`
	ToolInput  json.RawMessage  `json:"tool_input"`
	Prolonged  bool             `json:"stop_hook_active"`
	Message    string           `json:"last_assistant_message"`
	Response   string           `json:"prompt_response"`
	Background []backgroundTask `json:"background_tasks"`

	kind  harness.Kind
	use   harness.Use
	input toolInput
}

type backgroundTask struct{ Type, Status string }

type toolInput struct {
	File     string `json:"file_path"`
	Notebook string `json:"notebook_path"`
	Path     string `json:"path"`
	Command  string `json:"command"`
	Dir      string `json:"dir_path"`
	Message  string `json:"message"`

	// OpenCode's names.
	FilePath string `json:"filePath"`
	Patch    string `json:"patchText"`
	Workdir  string `json:"workdir"`

	// Of our MCP tools.
	Lifecycle string `json:"lifecycle"`
	Run       string `json:"run"`
}

func (in toolInput) file() string { return cmp.Or(in.File, in.FilePath, in.Notebook, in.Path, in.Dir) }

// lastWords is what the agent ends its turn with.
func (e event) lastWords() string { return cmp.Or(e.input.Message, e.Message, e.Response) }

// MaxEvent is far above any file that an agent writes in one call.
const MaxEvent = 16 << 20

// decode reads an event. With an error, its kind is the best guess at what was cut short.
func decode(h harness.Harness, input []byte) (e event, err error) {
	if len(input) > MaxEvent {
		return event{kind: guess(h, input)}, fmt.Errorf("the hook's input is larger than the limit of %d MiB", MaxEvent>>20)
	}
	input = bytes.TrimPrefix(input, []byte("\ufeff"))
	if err = json.Unmarshal(input, &e); err == nil && e.Name == "" {
		err = errors.New("it has no hook_event_name")
	}
	if err != nil {
		return event{kind: guess(h, input)}, fmt.Errorf("cannot read the hook's input: %w", err)
	}
	s := h.Subscription(e.Name)
	if e.kind, e.use = s.Kind, s.Use(e.Tool); e.use != 0 && e.use != harness.Asks {
		// Copilot reads Claude Code's settings, and gives an edit as the text of a patch.
		if json.Unmarshal(e.ToolInput, &e.input.Patch) == nil && patchedFiles(e.input.Patch) != nil {
			e.use = harness.Patches
		} else if err := json.Unmarshal(e.ToolInput, &e.input); err != nil {
			return e, fmt.Errorf("cannot read the input of %s: %w", e.Tool, err)
		}
	}
	return e, nil
}

// guess reads as many fields as it can. What shows nothing else is taken for a tool call.
func guess(h harness.Harness, input []byte) harness.Kind {
	fields, _ := data.Parse(input)
	for _, f := range fields {
		switch {
		case f.Key == "stop_hook_active":
			return harness.Stopping
		case f.Key == "hook_event_name" && json.Valid(f.Value):
			return h.Subscription(data.Text(f.Value)).Kind
		}
	}
	return harness.BeforeTool
}

// patchedFiles lists the files that a patch adds, changes, deletes or moves to.
func patchedFiles(patch string) []string {
	var files []string
	updating := false
	for line := range strings.Lines(patch) {
		// A header may be indented, but within an update one space starts a line of context.
		if !updating {
			line = strings.TrimSpace(line)
		}
		for _, verb := range []string{"Add File:", "Update File:", "Delete File:", "Move to:"} {
			if name, ok := strings.CutPrefix(line, "*** "+verb); ok {
				files = append(files, strings.TrimSpace(name))
				updating = verb == "Update File:" || verb == "Move to:"
			}
		}
	}
	return files
}
