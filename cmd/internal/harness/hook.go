package harness

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/machine/machine/cmd/internal/harness/shell"
	"github.com/machine/machine/machine"
)

// A Host is what a hook takes from the program around it.
type Host struct {
	// Open gives the runtime of a place, with caller as the conversation that steps.
	Open func(p machine.Place, caller string) (*machine.Runtime, error)
	Now  time.Time
}

// An Answer is a hook's stdout, which may be empty, and what went wrong on the way to it.
type Answer struct {
	Reply    []byte
	Warnings []string
}

// A hook is the work on one event.
type hook struct {
	event
	ctx      context.Context
	now      time.Time
	commands []shell.Command // of a shell tool
	repos    []*repo
	warnings []string
}

// Hook answers one event. The only error is a tool call that cannot be read, which
// the caller must block. Any other fault is a warning, and holds no agent back.
func (h Harness) Hook(ctx context.Context, input []byte, host Host) (Answer, error) {
	e, err := h.decode(input)
	if err != nil && e.kind == beforeTool {
		return Answer{}, err
	}
	k := &hook{event: e, ctx: ctx, now: host.Now}
	var v verdict
	if err != nil {
		k.warn(err)
	} else if e.kind != ignored && (e.kind != beforeTool || e.use != 0) {
		v = k.judge(h, host)
	}
	return Answer{h.encode(e, v, k.warnings), k.warnings}, nil
}

func (k *hook) judge(h Harness, host Host) verdict {
	defer func() {
		// A panic exits 2, which a harness takes for a block, and would for ever.
		if cause := recover(); cause != nil {
			k.warn(fmt.Errorf("internal error: %v", cause))
		}
	}()
	defer k.close()
	k.look(h, host)
	switch {
	case k.kind == starting:
		return verdict{context: k.briefing()}
	case k.kind == stopping:
		return k.stop()
	case k.kind == workerStopping || k.use == handsBack:
		return k.checkReturn()
	}
	for _, r := range k.repos {
		if why := (guard{k, r}).objection(); why != "" {
			return verdict{objection: why}
		}
	}
	return verdict{}
}

// look opens the stores of the agent's folder, of its project, and of what its tool touches.
func (k *hook) look(h Harness, host Host) {
	here, _ := os.Getwd() // a folder that is gone has no store
	k.Dir, k.Session = absolute(here, k.Dir), cmp.Or(os.Getenv("MACHINE_OWNER"), k.Session)
	paths := append([]string{k.Dir, cmp.Or(os.Getenv(h.project), here)}, k.files()...)
	if k.use == runs {
		k.commands = shell.Commands(k.input.Command, absolute(k.Dir, k.input.Dir), os.Getenv)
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
		place, ok := nearestStore(path)
		if !ok || slices.Contains(seen, place.State) {
			continue
		}
		seen = append(seen, place.State)
		runtime, err := host.Open(place, k.Session)
		if err != nil {
			k.warn(err)
			continue
		}
		r := &repo{Runtime: runtime, tops: map[string]string{}}
		r.runs = k.list(r, machine.Filter{Unfinished: true})
		k.repos = append(k.repos, r)
	}
}

// files lists the absolute paths that a file tool names.
func (k *hook) files() []string {
	var files []string
	switch k.use {
	case writes, reads:
		files = []string{k.input.file()}
	case patches:
		files = patchedFiles(k.input.Command)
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
	if len(damaged) > 0 && k.kind != beforeTool && f.Unfinished {
		k.warn(fmt.Errorf("run %s is damaged: its snapshot cannot be read", damaged[0]))
	}
	var list []*run
	for _, report := range reports {
		list = append(list, newRun(r, report, k.Session))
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

func (k *hook) close() {
	for _, r := range k.repos {
		r.Close() // every write is already on disk
	}
}
