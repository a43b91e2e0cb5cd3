package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// An app is what every command's Run receives.
type app struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	json           bool
	printed        bool // the one JSON object is out

	opened *machine.Runtime
	kept   atomic.Int64 // entries added to journals
}

// harnessVariables hold the id of a coding agent's conversation.
var harnessVariables = []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "GEMINI_SESSION_ID"}

func caller() string {
	id := os.Getenv("MACHINE_OWNER")
	for _, name := range harnessVariables {
		id = cmp.Or(id, os.Getenv(name))
	}
	return id
}

func (a *app) place() (machine.Place, error) { return machine.Locate(".", os.Getenv("MACHINE_STATE")) }

// runtime opens the store of the current folder, once.
func (a *app) runtime() (*machine.Runtime, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	place, err := a.place()
	if err != nil {
		return nil, err
	}
	a.opened, err = a.open(place, caller())
	return a.opened, err
}

// clock stands still at MACHINE_NOW, if that is set.
func clock() (func() time.Time, error) {
	text := os.Getenv("MACHINE_NOW")
	if text == "" {
		return time.Now, nil
	}
	now, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return nil, invalid("MACHINE_NOW is %q, not a time such as 2026-01-02T15:04:05Z", text)
	}
	return func() time.Time { return now }, nil
}

// open gives the runtime of a place, for the commands of the conversation owner.
func (a *app) open(place machine.Place, owner string) (*machine.Runtime, error) {
	now, err := clock()
	if err != nil {
		return nil, err
	}
	opts := machine.Options{Handlers: effects.Handlers(), Now: now, Caller: owner, CallerVariables: callerVariables()}
	opts.Kept = func() { a.kept.Add(1) }
	if term.IsTerminal(int(os.Stderr.Fd())) {
		opts.Progress = a.stderr
	}
	if path := os.Getenv("MACHINE_TRACE"); path != "" {
		opts.Trace = func(lifecycle, branch string) { trace(path, lifecycle, branch) }
	}
	return machine.Open(place, opts)
}

// trace appends a line for `machine test --cover`. A lost line shows as a branch not taken.
func trace(path, lifecycle, branch string) {
	if f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		json.NewEncoder(f).Encode(map[string]string{"lifecycle": lifecycle, "branch": branch})
		f.Close()
	}
}

// load finds and checks the lifecycle that a command line names.
func (a *app) load(name string) (*spec.Spec, error) {
	r, err := a.runtime()
	if err != nil {
		return nil, err
	}
	src, err := r.Place.Find(name)
	if err != nil {
		return nil, err
	}
	return r.Load(src)
}

func (a *app) close() {
	if a.opened != nil {
		a.opened.Close() // every write is already on disk
	}
}

func callerVariables() []string { return append([]string{"MACHINE_OWNER"}, harnessVariables...) }
