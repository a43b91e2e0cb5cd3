// Package mcp serves runs over the Model Context Protocol. It can do what a worker can, and no more.
package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/cmd/internal/caller"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/spec"
)

const instructions = "machine holds the state of your work and runs its checks. Do what each reply says. " +
	"Where one gives a line such as `machine step RUN EVENT key=value`, call the tool of that name. Only a person passes a gate: stop there."

// Clients ignore changes to the list of tools, so it is fixed, and each reply says what the next call takes.
var tools = []struct {
	name, description, properties, required string
	reads                                   bool
	handle                                  func(*call) (*sdk.CallToolResult, error)
}{
	{"status", "Show a run and what may follow; waits for a step that is still running. With no run, list the runs and lifecycles. With a lifecycle, give the schema of its start.",
		`"run":{"type":"string"},"lifecycle":{"type":"string"},` + waitProperty, "", true, (*call).status},
	{"start", "Start a run of a lifecycle, such as task, and get its first instruction.",
		`"lifecycle":{"type":"string"},"id":{"type":"string"},"data":{"type":"object","description":"As status gives it for the lifecycle."},` + waitProperty,
		`"lifecycle"`, false, (*call).start},
	{"step", "Send an event to a run, which runs its checks. With no event, resume it.",
		`"run":{"type":"string"},"event":{"type":"string"},"data":{"type":"object","description":"As the last reply's events give it."},` + waitProperty,
		`"run"`, false, (*call).step},
	{"log", "Tell what has happened to a run.", `"run":{"type":"string"}`, `"run"`, true, (*call).log},
}

const waitProperty = `"wait":{"type":"number","description":"Seconds to wait for the result; default 45. The work goes on after that."}`

type arguments struct {
	Run       string          `json:"run"`
	Lifecycle string          `json:"lifecycle"`
	ID        string          `json:"id"`
	Event     string          `json:"event"`
	Data      json.RawMessage `json:"data"`
	Wait      *float64        `json:"wait"`
}

// A call is one use of a tool.
type call struct {
	arguments
	ctx     context.Context
	request *sdk.CallToolRequest
	app     app.App
	jobs    *jobs
}

// Serve answers on stdin and stdout until the client leaves. Steps that are still running are then interrupted.
func Serve(ctx context.Context, a app.App, version string) error {
	a.Progress, a.Words = nil, nil
	running := newJobs(ctx)
	defer running.end()
	server := sdk.NewServer(&sdk.Implementation{Name: "machine", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools {
		schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, t.properties, t.required)
		tool := &sdk.Tool{Name: t.name, Description: t.description, InputSchema: json.RawMessage(schema)}
		if t.reads {
			tool.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true}
		}
		server.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (result *sdk.CallToolResult, err error) {
			c := &call{ctx: ctx, request: request, app: a, jobs: running}
			if err = c.read(t.properties); err == nil {
				result, err = t.handle(c)
			}
			if err != nil {
				return failed(err), nil
			}
			return result, nil
		})
	}
	if err := server.Run(ctx, transport(os.Stdin, os.Stdout)); ctx.Err() == nil {
		return err
	}
	return nil
}

func (c *call) read(properties string) error {
	var given map[string]json.RawMessage
	raw := bytes.TrimSpace(c.request.Params.Arguments)
	if len(raw) == 0 {
		return nil
	} else if err := cmp.Or(json.Unmarshal(raw, &given), json.Unmarshal(raw, &c.arguments)); err != nil {
		return app.Invalid("cannot read the arguments: %v", err)
	}
	for key := range given {
		if !strings.Contains(","+properties, `,"`+key+`":{`) {
			return app.Invalid("%s takes no %q; the keys of a start or an event go in data", c.request.Params.Name, key)
		}
	}
	if len(c.Data) > argv.MaxInput {
		return app.Invalid("the data is larger than the limit of %d MiB", argv.MaxInput>>20)
	} else if slices.Contains([]string{"null", "{}"}, string(c.Data)) {
		c.Data = nil
	}
	return nil
}

// identify learns the conversation from the call, or else from the hook that saw it.
func (c *call) identify(subject string) {
	session, _ := c.request.Params.Meta["sessionId"].(string)
	c.app.Caller = cmp.Or(session, c.app.Announced(caller.ToolWords(c.request.Params.Name, subject)))
}

func (c *call) status() (*sdk.CallToolResult, error) {
	if c.Lifecycle != "" && c.Run == "" {
		sp, err := c.app.Lifecycle(c.Lifecycle)
		if err != nil {
			return nil, err
		}
		schema, err := sp.Schema(nil, spec.Facts{})
		return result(startable{sp.Name, sp.Doc, schema}, nil), err
	} else if j := c.jobs.find(c.Run); j != nil {
		return c.await(j)
	} else if c.Run != "" {
		run, err := c.app.Status(c.Run)
		return c.show(run, run, err)
	}
	runs, err := c.app.Runs(false)
	if err != nil {
		return nil, err
	}
	names, err := c.app.Lifecycles()
	return result(overview{runs, names}, nil), err
}

func (c *call) start() (*sdk.CallToolResult, error) {
	if c.Lifecycle == "" {
		return nil, app.Invalid("name a lifecycle; status lists them")
	}
	c.identify(c.Lifecycle)
	return c.work(c.ID, func(ctx context.Context) (*view.Run, error) { return c.app.Start(ctx, c.Lifecycle, c.ID, c.Data) })
}

func (c *call) step() (*sdk.CallToolResult, error) {
	if c.Run == "" {
		return nil, app.Invalid("name a run; status lists them")
	} else if j := c.jobs.find(c.Run); j != nil && c.Event == "" {
		return c.await(j)
	}
	c.identify(c.Run)
	return c.work(c.Run, func(ctx context.Context) (*view.Run, error) { return c.app.Step(ctx, c.Run, c.Event, c.Data, nil) })
}

func (c *call) log() (*sdk.CallToolResult, error) {
	log, err := c.app.Log(c.Run)
	if log == nil {
		return nil, err
	}
	return &sdk.CallToolResult{Content: text(view.Story{Log: log}.Text(), err), IsError: err != nil}, nil
}
