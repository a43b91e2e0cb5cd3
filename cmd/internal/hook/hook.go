// Package hook answers the events of a coding agent's harness.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/caller"
	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/hook/shell"
	"github.com/machine/machine/machine"
)

// An Answer is a hook's stdout, which may be empty, and what went wrong on the way to it.
type Answer struct {
	Reply    []byte
	Warnings []string
}

// A hook is the work on one event.
type hook struct {
	event
	app      app.App
	harness  harness.Harness
	ctx      context.Context
	now      time.Time
	commands []shell.Command // of a shell tool
	repos    []*repo
	warnings []string
}

// Handle answers one event. The only error is a tool call that cannot be read and may be forbidden,
// which the caller must block. Any other fault is a warning, and holds no agent back.
// The process is to end after it.
func Handle(ctx context.Context, a app.App, h harness.Harness, input []byte) (Answer, error) {
	now, err := a.Clock()
	if err != nil {
		return Answer{Warnings: []string{err.Error()}}, nil
	}
	e, err := decode(h, input)
	k := &hook{event: e, app: a, harness: h, ctx: ctx, now: now()}
	defer k.close()
	var v verdict
	switch {
	case err != nil && e.kind == harness.BeforeTool:
		if k.openStores(); k.unfinished() != nil || k.startLine() != "" {
			return Answer{}, err
		}
	case err != nil:
		k.warn(err)
	case e.kind != harness.Ignored && (e.kind != harness.BeforeTool || e.use != 0):
		v = k.judge()
	}
	return Answer{encode(h, e, v, k.warnings), k.warnings}, nil
}

func (k *hook) judge() verdict {
	defer func() {
		// A panic exits 2, which a harness takes for a block, and would for ever.
		if cause := recover(); cause != nil {
			k.warn(fmt.Errorf("internal error: %v", cause))
		}
	}()
	k.openStores()
	switch {
	case k.kind == harness.Starting:
		return verdict{context: k.briefing()}
	case k.kind == harness.Stopping:
		return k.stop()
	case k.kind == harness.WorkerStopping || k.use == harness.HandsBack:
		return k.checkReturn()
	}
	for _, r := range k.repos {
		if why := (guard{k, r}).objection(); why != "" {
			return verdict{objection: why}
		}
	}
	if why := k.outsideRun(); why != "" {
		return verdict{objection: why}
	}
	k.announce()
	return verdict{}
}

// openStores opens the stores of the agent's folder, of its project, and of what its tool touches.
func (k *hook) openStores() {
	k.Dir, k.Session = absolute(k.app.Dir, k.Dir), cmp.Or(k.app.Getenv(caller.Override), k.Session)
	paths := append([]string{k.Dir, k.project()}, k.files()...)
	if k.use == harness.Runs {
		k.commands = shell.Commands(k.input.Command, absolute(k.Dir, cmp.Or(k.input.Dir, k.input.Workdir)), k.app.Getenv)
		for _, c := range k.commands {
			paths = append(paths, c.Dir)
		}
	}
	var seen []string
	for _, path := range slices.Compact(paths) {
		path = physical(path)
		if slices.ContainsFunc(k.repos, func(r *repo) bool { return r.Place.Dir == path || r.Place.Root == path }) {
			continue
		}
		place, ok := nearestStore(path, k.app.Getenv("MACHINE_STATE"))
		if !ok || slices.Contains(seen, place.State) {
			continue
		}
		seen = append(seen, place.State)
		store, err := k.app.OpenStore(place, k.Session)
		if err != nil {
			k.warn(err)
			continue
		}
		r := &repo{Store: store, checkouts: newCheckouts(place.Root)}
		r.runs = k.list(r, machine.Filter{Unfinished: true})
		k.repos = append(k.repos, r)
	}
}

// project is the folder that the harness was started in.
func (k *hook) project() string { return cmp.Or(k.app.Getenv(k.harness.Project), k.app.Dir) }

// files lists the absolute paths that a file tool names.
func (k *hook) files() []string {
	var files []string
	switch k.use {
	case harness.Writes, harness.Reads:
		files = []string{k.input.file()}
	case harness.Patches:
		files = patchedFiles(cmp.Or(k.input.Patch, k.input.Command))
	}
	for i, name := range files {
		files[i] = absolute(k.Dir, name)
	}
	return files
}

func (k *hook) list(r *repo, f machine.Filter) []*run {
	reports, damaged, err := r.Runs(f)
	if err != nil {
		k.warn(err)
	}
	// Said at every tool call, this would drown the conversation.
	if len(damaged) > 0 && k.kind != harness.BeforeTool && f.Unfinished {
		k.warn(fmt.Errorf("run %s is damaged: its snapshot cannot be read", damaged[0]))
	}
	var list []*run
	for _, report := range reports {
		if report.Away == "" { // one that is away asks nothing of an agent here
			list = append(list, k.newRun(r, report))
		}
	}
	return list
}

// unfinished lists the runs of every store that was opened.
func (k *hook) unfinished() []*run {
	var all []*run
	for _, r := range k.repos {
		all = append(all, r.runs...)
	}
	return all
}

func (k *hook) warn(err error) {
	k.warnings = append(k.warnings, "the hook let this through unchecked: "+err.Error())
}

// close leaves a store that was only read to the end of the process. Closing it would take a twentieth
// of the hook's time, to delete an empty log that the next hook would make again.
func (k *hook) close() {
	for _, r := range k.repos {
		if r.stepped {
			r.Close() // every write is already on disk
		}
	}
}
