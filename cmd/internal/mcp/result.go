package mcp

import (
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

// A client gives its model either the text of a result or its object, so each holds all of it.

func result(r view.Result, err error) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: text(r.Text(), err), StructuredContent: r, IsError: err != nil}
}

func failed(err error) *sdk.CallToolResult {
	return result(view.Failed{Error: view.FailureOf(err)}, err)
}

// text puts the cause of a failure first.
func text(body string, err error) []sdk.Content {
	if f := view.FailureOf(err); f != nil {
		body = strings.Join(append(f.Lines(), body), "\n")
	}
	return []sdk.Content{&sdk.TextContent{Text: view.Printable(body)}}
}

// show gives a run, worded as told, with the events that it takes.
func (c *call) show(told view.Result, run *view.Run, err error) (*sdk.CallToolResult, error) {
	if run == nil {
		return nil, err
	}
	events, unknown := c.app.Schemas(run)
	if unknown != nil { // the step has been taken, and that must be told
		events, run.Warning = json.RawMessage("{}"), strings.TrimSpace(run.Warning+" "+unknown.Error())
	}
	return result(shown{run, events, told}, err), nil
}

type shown struct {
	*view.Run
	Events json.RawMessage `json:"events"`
	told   view.Result
}

func (s shown) Text() string {
	if string(s.Events) == "{}" {
		return s.told.Text()
	}
	return s.told.Text() + "\nthe data of each event: " + string(s.Events)
}

// pending is a job that goes on.
type pending struct {
	Run      string        `json:"run,omitempty"`
	Phase    machine.Phase `json:"phase"`
	Instruct string        `json:"instruct"`
}

func (p pending) Text() string { return p.Instruct }

type overview struct {
	*view.Runs
	Lifecycles []string `json:"lifecycles"`
}

func (o overview) Text() string {
	return o.Runs.Text() + "\nlifecycles: " + strings.Join(o.Lifecycles, ", ")
}

type startable struct {
	Lifecycle string          `json:"lifecycle"`
	Doc       string          `json:"doc"`
	Data      json.RawMessage `json:"data"`
}

func (s startable) Text() string { return s.Doc + "\nthe data of start: " + string(s.Data) }
