package mcp

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

const (
	// defaultWait is inside the minute after which a client may cut a call off.
	defaultWait = 45 * time.Second
	pulse       = time.Second
)

// A job is a start or a step, which may outlive its call. It is kept until its result has been given.
type job struct {
	id    string // of its run; empty for a start that leaves it to the store
	began time.Time
	done  chan struct{}
	run   *view.Run
	err   error
}

type jobs struct {
	ctx    context.Context
	cancel func()
	active sync.WaitGroup

	mu   sync.Mutex
	byID map[string]*job
}

func newJobs(ctx context.Context) *jobs {
	ctx, cancel := context.WithCancel(ctx)
	return &jobs{ctx: ctx, cancel: cancel, byID: map[string]*job{}}
}

func (js *jobs) end() {
	js.cancel()
	js.active.Wait()
}

func (js *jobs) find(id string) *job {
	js.mu.Lock()
	defer js.mu.Unlock()
	return js.byID[id]
}

func (j *job) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// begin starts some work, unless the run has some under way.
func (js *jobs) begin(id string, work func(context.Context) (*view.Run, error)) (*job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if earlier := js.byID[id]; id != "" && earlier != nil && !earlier.isDone() {
		return nil, &machine.Error{Code: machine.Busy, Message: "run " + id + " is busy with an earlier call", Hint: "call status with that run, which waits for it"}
	}
	j := &job{id: id, began: time.Now(), done: make(chan struct{})}
	js.byID[id] = j
	js.active.Go(func() {
		defer close(j.done)
		j.run, j.err = work(js.ctx)
	})
	return j, nil
}

func (js *jobs) forget(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if js.byID[j.id] == j {
		delete(js.byID, j.id)
	}
}

func (c *call) work(id string, work func(context.Context) (*view.Run, error)) (*sdk.CallToolResult, error) {
	j, err := c.jobs.begin(id, work)
	if err != nil {
		return nil, err
	}
	return c.await(j)
}

// await gives the result of a job, or says how to get it later.
func (c *call) await(j *job) (*sdk.CallToolResult, error) {
	wait := defaultWait
	if c.Wait != nil {
		wait = time.Duration(min(*c.Wait, time.Hour.Seconds()) * float64(time.Second))
	}
	enough, ticker := time.After(wait), time.NewTicker(pulse)
	defer ticker.Stop()
	for !j.isDone() {
		select {
		case <-j.done:
		case <-ticker.C:
			if token := c.request.Params.GetProgressToken(); token != nil {
				// A client that has gone ends the call too.
				c.request.Session.NotifyProgress(c.ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: time.Since(j.began).Seconds(), Message: c.doing(j)})
			}
		case <-enough:
			way := ". Call status with " + cmp.Or(j.id, "no run") + ", which waits for the result."
			return result(pending{j.id, machine.Running, c.doing(j) + way}, nil), nil
		case <-c.ctx.Done():
			return nil, c.ctx.Err()
		}
	}
	c.jobs.forget(j)
	return c.show(view.Reply{Run: j.run}, j.run, j.err)
}

func (c *call) doing(j *job) string {
	what := cmp.Or(j.id, "the start") + " is running"
	if run, _ := c.app.Status(j.id); run != nil {
		if work := run.Snapshot().Work; work != nil && work.Intent != nil {
			what += " " + work.Intent.Name
		}
	}
	return fmt.Sprintf("%s (%s)", what, time.Since(j.began).Round(time.Second))
}
